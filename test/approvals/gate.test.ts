import fs from "node:fs";
import path from "node:path";
import { describe, test } from "vitest";
import { asks, night, WORKING } from "../helpers/night.js";

/** Approves `npm test`, with `meanwhile` run at the first call of tmux that comes after the intent and holds `word`. */
async function approveWhile(t, word, meanwhile, changed = "npm test && git push --force") {
  const { box, pane } = night(t);
  const agent = await pane(asks("npm test"), ["x", asks(changed)]);
  const real = fs.realpathSync(path.join(box.bin, "tmux"));
  const swap = `${real} -S ${box.env.WATCHMATE_TMUX_SOCKET} send-keys -t ${agent.pane} x; sleep 1`;
  const once = `[ -s state/audit.jsonl ] && mkdir once 2>/dev/null && { ${meanwhile ?? swap}; }`;
  fs.chmodSync(box.write("wrap/tmux", `#!/bin/sh\ncase "$*" in *${word}*) ${once};; esac\nexec ${real} "$@"`), 0o755);
  const { dialog } = await box.call("check_pane", { pane: agent.pane });
  const env = { PATH: `${box.home}/wrap:${box.bin}` };
  const { stderr } = await box.run(["nudge", agent.pane, "--option", "allow_once", "--dialog-id", dialog.id], { env });
  return [stderr, agent.received()];
}

describe.concurrent("what changes after the intent is logged", () => {
  test.for([
    ["before the last look", "list-panes", undefined],
    ["by white space alone", "list-panes", "npm te st"],
    ["in the instant of sending", "send-keys", undefined],
  ])("a dialog that changes %s gets no key", async ([, word, changed], t) => {
    t.expect(await approveWhile(t, word, undefined, changed)).toEqual([t.expect.stringContaining("changed"), "x"]);
  });

  test("a changed config stops the key", async (t) => {
    const edit = "echo 'rules: [{ command: npm test, then: ask }]' > .config/watchmate/config.yaml";
    t.expect(await approveWhile(t, "list-panes", edit)).toEqual([t.expect.stringContaining("config file changed"), ""]);
  });

  test("a script whose body changes is judged again", async (t) => {
    const edit = `echo '{"scripts":{"test":"npm publish"}}' > shop/package.json`;
    t.expect(await approveWhile(t, "list-panes", edit)).toEqual([t.expect.stringContaining("publishes"), ""]);
  });
});

describe.concurrent("checkpoints", () => {
  test("an approval that may write is saved first and logged with its checkpoint, and undo brings the work back", async (t) => {
    const { box, pane, start } = night(t);
    const plan = box.write("shop/plan.md", "the owner's\n");
    const { received } = await pane(asks("ls"), ["1", asks("echo done > plan.md")], ["1", WORKING]);
    start();
    await t.expect.poll(received).toBe("11");
    fs.writeFileSync(plan, "done\n");
    const lines = fs.readFileSync(path.join(box.home, "state/audit.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
    const [read, write] = lines.filter(({ outcome }) => outcome === "intended").map(({ checkpoint }) => checkpoint);
    await box.run(["undo", write, "--cwd", "shop", "--yes"]);
    t.expect([read, fs.readFileSync(plan, "utf8")]).toEqual([undefined, "the owner's\n"]);
  });

  test("what cannot be saved is left to the owner", async (t) => {
    const { box, pane, start, told } = night(t);
    box.write("state/checkpoints", "in the way");
    const { received } = await pane(asks("npm test"));
    start();
    await t.expect.poll(told).toEqual([t.expect.stringContaining("cannot be undone")]);
    t.expect(received()).toBe("");
  });
});
