import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { describe, test } from "vitest";
import { grantMessage, SET_ASIDE } from "../../src/supervisor/messages.js";
import { asks, IDLE, night, WORKING } from "../helpers/night.js";
import { claudeWithDraft } from "../helpers/screens.js";
import { pasted } from "../helpers/supervisor.js";

const PUSH = "git push origin work";
/** The steps of a pane that takes a message, and then shows `next`. */
const hears = (text, next) => [
  [pasted(text), claudeWithDraft("[Pasted text #1]")],
  ["\r", next],
];

describe.concurrent("the owner is away", () => {
  test("a push is set aside, the work goes on, and a yes lets it pass once", async (t) => {
    const { box, pane, start, told, inbox, atDesk } = night(t);
    const { received } = await pane(
      asks(PUSH),
      ["2", IDLE],
      ...hears(SET_ASIDE, asks("npm test")),
      ["1", IDLE],
      ...hears(grantMessage(PUSH), asks(PUSH, "● Once more.")),
      ["1", asks(PUSH, "● And again.")],
    );
    const { printed } = start("--away");
    await t.expect.poll(printed).toMatch(/set aside %[\s\S]*approved %.*npm test/);
    const [item, ...others] = await inbox();
    t.expect([item, others]).toMatchObject([{ kind: "set_aside", subject: PUSH }, []]);
    await t.expect.poll(told).toEqual([t.expect.stringContaining("set aside for you")]);

    const desk = await atDesk("approve", item.id);
    await t.expect.poll(desk.shown).toMatch(/git push origin work[\s\S]*Type yes/);
    await desk.type("yes");
    await t.expect.poll(printed).toMatch(/the owner's yes[\s\S]*You are back|You are back[\s\S]*the owner's yes/);
    await t.expect.poll(inbox).toMatchObject([{ kind: "dialog", subject: PUSH }]);
    t.expect(received()).toBe(`2${pasted(SET_ASIDE)}\r1${pasted(grantMessage(PUSH))}\r1`);
    t.expect((await box.run(["deny", item.id])).stderr).toContain("was settled by the owner");
  });

  test("that is so once a request has waited, but not in a pane where a person is at work", async (t) => {
    const { box, pane, start } = night(t, "supervise: { wait_minutes: 0.02 }");
    const [alone, attended] = [await pane(asks(PUSH), ["2", IDLE]), await pane(asks(PUSH), ["2", IDLE])];
    const attach = `unset TMUX; exec tmux -S ${box.env.WATCHMATE_TMUX_SOCKET} attach -t ${attended.pane}`;
    await night(t).box.tmux("new-session", "-d", "-x", "80", "-y", "25", attach);
    await t.expect.poll(() => box.tmux("list-clients")).not.toBe("");
    const { printed } = start();
    await t.expect.poll(printed).toMatch(/needs you[\s\S]*You are away[\s\S]*set aside %/);
    t.expect([alone.received()[0], attended.received()]).toEqual(["2", ""]);
  });
});

test.concurrent("an approval that a fault has cut short is given once the fault is mended", async (t) => {
  const { box, pane, start, inbox } = night(t);
  const { received } = await pane(asks("npm test"), ["1", WORKING]);
  await pane(asks("./unknown.sh"));
  const { id } = (await inbox()).find(({ subject }) => subject === "./unknown.sh");
  fs.rmSync(path.join(box.env.WATCHMATE_STATE_DIR, `inbox/${id}.json`));
  const broken = box.write(path.join(box.env.WATCHMATE_STATE_DIR, `inbox-closed/${id}.json`), '{"version":99}');
  await t.expect.poll(start().printed).toContain("Nothing is answered");
  fs.rmSync(broken);
  await t.expect.poll(received).toBe("1");
});

test.concurrent("what was set aside does not pass to the next agent in that pane", async (t) => {
  const { box, pane, start, inbox } = night(t);
  const { received } = await pane(asks(PUSH), ["2", IDLE], ...hears(SET_ASIDE, WORKING), ["x", asks(PUSH, "● Mine.")]);
  const first = start("--away");
  await t.expect.poll(first.printed).toContain("set aside %");
  first.child.kill();
  await first.child;
  const [{ id, pane: target }] = await inbox();
  const file = path.join(box.env.WATCHMATE_STATE_DIR, `inbox/${id}.json`);
  const item = JSON.parse(fs.readFileSync(file, "utf8"));
  const grant = { atMs: Date.now(), told: true };
  fs.writeFileSync(file, JSON.stringify({ ...item, from: { ...item.from, agent: "gemini" }, grant }));
  await box.tmux("send-keys", "-t", target, "x");
  await t.expect.poll(start().printed).toMatch(/(needs you|approved) %/);
  t.expect(received().at(-1)).toBe("x");
  t.expect((await box.run(["deny", id, "--message", "No."])).stdout).toContain("has ended");
});

describe.concurrent("the inbox", () => {
  test("a secret that a reason quotes is in no record", async (t) => {
    const { box, pane, start, told } = night(t);
    const secret = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
    await pane(asks(`./${secret}`));
    start();
    await t.expect.poll(told).toEqual([t.expect.stringContaining("it runs [REDACTED]")]);
    t.expect((await execa("grep", ["-rl", secret, box.env.WATCHMATE_STATE_DIR], { reject: false })).stdout).toBe("");
  });

  test("with no supervisor it lists what waits, deny takes an id, and a changed dialog gets nothing", async (t) => {
    const { box, pane, inbox } = night(t);
    const first = await pane(asks("npm test"), ["2", IDLE], ...hears("Not now.", WORKING));
    const second = await pane(asks("./a.sh"), ["x", asks("./b.sh")]);
    const items = await inbox();
    const idOf = (subject) => items.find((item) => item.subject === subject).id;
    t.expect(await box.run(["deny", idOf("npm test"), "--message", "Not now."])).toMatchObject({ exitCode: 0 });
    t.expect(first.received()).toBe(`2${pasted("Not now.")}\r`);
    await box.tmux("send-keys", "-t", second.pane, "x");
    await t.expect.poll(() => box.tmux("capture-pane", "-p", "-t", second.pane)).toContain("b.sh");
    t.expect((await box.run(["deny", idOf("./a.sh")])).stderr).toContain("no longer waits");
    t.expect([second.received(), await inbox()]).toMatchObject(["x", [{ subject: "./b.sh" }]]);
  });

  test("a yes that an agent types is not the owner's, whatever policy.shells allows", async (t) => {
    const { box, pane, atDesk } = night(t, "policy: { shells: true }");
    const agent = await pane(asks("rm -rf ~/notes"), ["1", WORKING]);
    const desk = await atDesk("approve", agent.pane);
    await t.expect.poll(desk.shown).toContain("Type yes");
    await box.call("nudge_pane", { pane: desk.pane, text: "yes", allow_shell: true });
    await t.expect.poll(desk.shown).toContain("Only a person");
    t.expect(agent.received()).toBe("");
  });

  test("the stored records of version 1 open", async (t) => {
    const { box, inbox } = night(t);
    fs.cpSync("test/fixtures/state/v1", box.env.WATCHMATE_STATE_DIR, { recursive: true });
    const file = path.join(box.env.WATCHMATE_STATE_DIR, "inbox/5e7a51de.json");
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/20\d\d-[^"]+/, new Date().toISOString()));
    t.expect(await inbox()).toMatchObject([{ id: "5e7a51de", kind: "set_aside", subject: PUSH, risk: "medium" }]);
    t.expect((await box.run(["deny", "c105ed00"])).stderr).toContain("was settled by the owner");
  });
});

describe.concurrent("notices", () => {
  test("one that fails is sent by the next supervisor, once, and doctor tells of the failure", async (t) => {
    const { box, pane, start } = night(t);
    box.writeConfig(`notify: { run: [sh, -c, 'test -e online && echo "$0" >> told'] }`);
    await pane(asks("./unknown.sh"));
    const first = start();
    await t.expect.poll(first.printed).toContain("notify.run (sh) failed");
    first.child.kill();
    await first.child;
    t.expect((await box.run(["doctor"])).stdout).toMatch(/notices +fault/);
    box.write("online", "");
    start();
    await t.expect.poll(async () => (await box.run(["inbox", "--json"])).stdout).toContain("delivered_at");
    t.expect(fs.readFileSync(path.join(box.home, "told"), "utf8")).toMatch(/^.*unknown\.sh.*\n$/);
  });

  test("one that hangs holds up no approval, and one that works in the background is not killed", async (t) => {
    const { box, pane, start } = night(t);
    const script = 'case "$0" in *slow*) touch hangs; exec sleep 25;; esac; (sleep 0.3; touch told) &';
    box.writeConfig(`notify: { run: [sh, -c, '${script}'] }`);
    await Promise.all([pane(asks("./slow.sh")), pane(asks("./other.sh"))]);
    start();
    await t.expect.poll(() => fs.readdirSync(box.home)).toEqual(t.expect.arrayContaining(["hangs", "told"]));
    await t.expect.poll((await pane(asks("ls"), ["1", WORKING])).received).toBe("1");
  });

  test("with a full disk and no output it goes on, and tells once", async (t) => {
    const { box, pane } = night(t);
    box.writeConfig(`notify: { run: [sh, -c, 'mkdir "told.$$"'] }`);
    await pane(asks("./unknown.sh"));
    const line = `ulimit -f 0; exec node ${path.resolve("dist/cli.js")} supervise --wait-seconds 5 > output`;
    const { exitCode } = await execa("sh", ["-c", line], {
      cwd: box.home,
      env: box.env,
      extendEnv: false,
      reject: false,
    });
    t.expect([exitCode, fs.readdirSync(box.home).filter((name) => name.startsWith("told.")).length]).toEqual([0, 1]);
  });
});

test("forty dialogs at once are each answered once", { timeout: 180_000 }, async (t) => {
  const { pane, start, told } = night(t);
  const panes = [];
  while (panes.length < 40) panes.push(await pane(asks("npm test"), ["1", WORKING]));
  const { printed } = start();
  await t.expect.poll(() => printed().split("approved").length, { timeout: 150_000 }).toBe(41);
  t.expect([panes.map(({ received }) => received()).join(""), told()]).toEqual(["1".repeat(40), []]);
});
