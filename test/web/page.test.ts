import { afterAll, beforeAll, describe, test, vi } from "vitest";
import { readAudit } from "../../src/store/audit-history.js";
import { grantMessage, SET_ASIDE } from "../../src/supervisor/messages.js";
import { project } from "../checkpoints/project.js";
import { launchChromium, withoutChromium } from "../helpers/chromium.js";
import { asks, IDLE, night, WORKING } from "../helpers/night.js";
import { replayPane } from "../helpers/replay-pane.js";
import { createSandbox } from "../helpers/sandbox.js";
import { claudeWithDraft, screen } from "../helpers/screens.js";
import { pasted } from "../helpers/supervisor.js";
import { SIZES, startWeb } from "../helpers/web.js";
import { claude, jsonl, START_MS } from "../sessions/logs.js";

const hears = (text, next) => [
  [pasted(text), claudeWithDraft("[Pasted text #1]")],
  ["\r", next],
];
const button = (within, name) => within.getByRole("button", { name, exact: true });
const card = (page, hasText) => page.getByRole("article").filter({ hasText });
const shows = (within, text) => within.getByText(text).first().waitFor();

vi.setConfig({ testTimeout: 120_000 });

let [browser, profile] = [];
beforeAll(async () => {
  profile = createSandbox();
  if (!withoutChromium) browser = await launchChromium(profile.home);
});
afterAll(async () => {
  await browser?.close();
  await profile.dispose();
});

describe.skipIf(withoutChromium).for(Object.keys(SIZES))("at the size of a %s", (size) => {
  async function opened(t, config) {
    const world = night(t, config);
    const web = await startWeb(world.box);
    const page = await web.open(browser, SIZES[size]);
    page.setDefaultTimeout(60_000);
    return { ...world, web, page };
  }

  test.concurrent("pairing, and what a browser is told when it is not paired, cut off or revoked", async (t) => {
    const { box } = night(t);
    const web = await startWeb(box);
    const page = await browser.newPage(SIZES[size]);
    box.onDispose(() => page.close());
    const asked = new Set();
    page.on("request", (request) => asked.add(new URL(request.url()).origin));
    await page.goto(web.url);
    await shows(page, "watchmate web pair");
    const used = await web.newCode();
    await web.pairWith(used);
    await page.goto(`${web.url}/#${used}`);
    await shows(page, "This link has been used, or has expired.");
    await page.goto(`${web.url}/#${await web.newCode()}`);
    await shows(page, "Nothing waits for you");
    t.expect([page.url(), await page.context().cookies(), [...asked]]).toEqual([`${web.url}/#inbox`, [], [web.url]]);

    await page.goto(`${web.url}/#item/0badf00d`);
    await page.reload();
    await shows(page, "no longer waits");
    web.child.kill();
    await web.child;
    await shows(page, "Disconnected.");
    await startWeb(box, web.port);
    await shows(page, /^Live$/);
    await box.run(["web", "revoke", "all"]);
    await shows(page, "has been revoked");
    t.expect(await page.evaluate(() => localStorage.length)).toBe(0);
  });

  test.concurrent("a yes, a careful yes by keyboard, a no with a message, and a choice", async (t) => {
    const { page, pane } = await opened(t);
    const edit = await pane(screen("claude/perm-edit-80x24"), ["1", WORKING]);
    const push = await pane(asks("git push --force"), ["1", WORKING]);
    const deploy = await pane(asks("./deploy.sh"), ["2", IDLE], ...hears("Not today.", WORKING));
    const question = await pane(screen("claude/question-single-80x24"), ["2", WORKING]);

    t.expect(await card(page, "cart.js").locator(".added").textContent()).toContain("3500");
    await button(card(page, "cart.js"), "Approve once").dblclick();
    await shows(card(page, "cart.js"), "Approved.");

    await shows(card(page, "--force"), "high risk");
    await button(card(page, "--force"), "Approve once…").press("Enter");
    await t.expect.poll(() => page.evaluate(() => document.activeElement.textContent)).toBe("Cancel");
    t.expect(push.received()).toBe("");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Enter");
    await shows(card(page, "--force"), "Approved.");

    await button(card(page, "deploy.sh"), "Deny…").click();
    await card(page, "deploy.sh").getByRole("textbox").fill("Not today.");
    await button(page, "Deny and send").click();
    await shows(card(page, "deploy.sh"), "Denied.");

    await page.getByLabel("SQLite").check();
    await button(page, "Send answer").click();
    await shows(card(page, "Which database"), "Answered.");
    t.expect([edit, push, deploy, question].map(({ received }) => received())).toEqual([
      "1",
      "1",
      `2${pasted("Not today.")}\r`,
      "2",
    ]);
    await button(page, "Clear 4 settled").click();
    await t.expect.poll(() => page.getByRole("article").count()).toBe(0);
  });

  test.concurrent("what was set aside is granted, and a clarification gets a person's answer, with its text as text", async (t) => {
    const { box, page, pane, start } = await opened(t);
    const [push, secret] = ["git push origin work", `ghp_${"a1B2".repeat(9)}`];
    const agent = await pane(
      asks(push),
      ["2", IDLE],
      ...hears(SET_ASIDE, IDLE),
      ...hears(grantMessage(push), asks(push, "● Again.")),
      ["1", WORKING],
    );
    start("--away");
    const markup = `<img src=x onerror=alert(1)><b>Which</b> ${"wide".repeat(60)}`;
    const questions = [{ text: `${markup} ${secret}`, options: ["EUR", "USD"] }, { text: "Why?" }];
    const { request_id } = await box.call("request_clarification", { questions, work_continues: true });

    const asking = card(page, markup);
    await asking.getByLabel("USD").check();
    t.expect(await button(asking, "Send answer").isDisabled()).toBe(true);
    t.expect([await asking.locator("img, b").count(), (await page.content()).includes(secret)]).toEqual([0, false]);
    t.expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(SIZES[size].viewport.width);

    await t.expect.poll(agent.received).toBe(`2${pasted(SET_ASIDE)}\r`);
    await button(card(page, "Set aside for you"), "Approve once").click();
    await t.expect.poll(agent.received).toBe(`2${pasted(SET_ASIDE)}\r${pasted(grantMessage(push))}\r1`);

    await asking.getByLabel("Your answer").fill("Most buyers pay so.");
    await page.keyboard.press("Control+Enter");
    await shows(asking, "Answered.");
    t.expect(await box.call("request_clarification", { request_id })).toMatchObject({
      answerer: "person",
      responses: [{ answer: "USD" }, { answer: "Most buyers pay so." }],
    });
    const { entries } = await readAudit(await box.context(), { word: "Most buyers" });
    t.expect(entries).toMatchObject([{ outcome: "intended" }, { outcome: "answered", by: "owner" }]);
  });

  test.concurrent("an item that has changed or was answered elsewhere says so, and sends nothing", async (t) => {
    const { box, page, pane, inbox } = await opened(t);
    const changing = await pane(asks("./a.sh"), ["x", asks("./b.sh")]);
    const other = await pane(asks("./c.sh"), ["2", WORKING]);
    await button(card(page, "./a.sh"), "Approve once").waitFor();
    await card(page, "./c.sh").waitFor();
    await box.run(["deny", (await inbox()).find(({ subject }) => subject === "./c.sh").id]);
    await shows(card(page, "./c.sh"), "answered elsewhere");
    t.expect(await card(page, "./c.sh").getByRole("button").count()).toBe(0);

    // The dialog changes while the yes is on its way.
    await page.route("**/api/approve", async (route) => {
      await box.tmux("send-keys", "-t", changing.pane, "x");
      await t.expect.poll(() => box.tmux("capture-pane", "-p", "-t", changing.pane)).toContain("b.sh");
      await route.continue();
    });
    const refused = page.waitForResponse("**/api/approve");
    await button(card(page, "./a.sh"), "Approve once").click();
    t.expect((await refused).status()).toBe(409);
    await shows(card(page, "./a.sh"), "Nothing was sent");
    await button(card(page, "./b.sh"), "Approve once").waitFor();
    t.expect([changing.received(), other.received()]).toEqual(["x", "2"]);

    for (const value of [true, false])
      await page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
        return new Promise((resolve) => setTimeout(resolve, 200));
      }, value);
    await t.expect.poll(() => page.locator(".command").allTextContents()).toEqual(["./b.sh"]);
  });

  test.concurrent("an agent's review, a message, its diff, and an undo that does only what it showed", async (t) => {
    const { box, page } = await opened(t);
    const { root, save, sh } = project("echo old > cart.js", { box, name: "cart" });
    const session = "5e551011-0000-4000-8000-000000000001";
    const id = await save([], { session, agent: "claude" });
    sh("echo new > cart.js");
    const now = (Date.now() - START_MS) / 60_000;
    const records = [
      claude.user("Add tax", now),
      claude.calls("a", "Bash", { command: "npm test" }, now),
      claude.result("a", "4 passed", now),
      claude.says("", now, {
        message: { role: "assistant", content: [{ type: "text", text: "Tax is added." }], stop_reason: "end_turn" },
      }),
    ].map((record) => ({ ...record, sessionId: session, cwd: root }));
    const next = hears("Thanks.", WORKING).map(([on, snapshot]) => ({ on, snapshot }));
    const agent = await replayPane(box, IDLE, { session: "tax", cwd: root, next });
    box.write(`.claude/projects/${root.replace(/[^A-Za-z0-9]/g, "-")}/${session}.jsonl`, jsonl(records));
    box.write(`.claude/sessions/${agent.pid}.json`, JSON.stringify({ pid: agent.pid, sessionId: session }));
    await page.reload();
    if (size === "phone") await page.getByRole("link", { name: /^Agents/ }).click();
    await page.getByRole("link", { name: /^tax claude.*Tax is added.*Check passed/ }).click();
    await shows(page.getByRole("region", { name: "Timeline" }), "Add tax");
    t.expect(await page.locator(".diff .removed").textContent()).toBe("-old\n");

    await button(page, "Undo these changes…").click();
    await shows(page, "restore cart.js");
    sh("echo mine > notes.txt");
    await button(page, "Yes, undo").click();
    await shows(page, "Nothing was undone.");
    t.expect(sh("cat cart.js notes.txt")).toBe("new\nmine\n");
    await button(page, "Undo these changes…").click();
    await shows(page, "remove notes.txt");
    await button(page, "Yes, undo").click();
    await shows(page, "Put back 2 paths.");
    t.expect(sh("ls; cat cart.js")).toBe("cart.js\nold\n");
    const { entries } = await readAudit(await box.context(), { word: "undone" });
    t.expect(entries).toMatchObject([{ by: "owner", checkpoint: id, caller: { surface: "web" } }]);

    await page.getByLabel("A message for this agent").fill("Thanks.");
    await button(page, "Send message").click();
    await shows(page, /^Sent\.$/);
    t.expect(agent.received()).toBe(`${pasted("Thanks.")}\r`);
  });
});
