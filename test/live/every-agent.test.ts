import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { AGENTS, stage } from "./stage.js";

test.for(AGENTS)("%s: an approval, a denial, a queued message, its session, and a tool after setup", async (agent) => {
  const live = await stage({ agents: [agent] });
  const pane = await live.start(agent);
  const check = () => live.call("check_pane", { pane });
  const nudge = (args) => live.call("nudge_pane", { pane, ...args });
  const exists = (name) => fs.existsSync(path.join(live.project, name));
  await expect.poll(check).toMatchObject({ agent, state: "idle" });

  for (const [name, option] of [
    ["approved", "allow_once"],
    ["denied", "deny"],
  ]) {
    live.model.script(`Make the ${name} file`, live.shell(agent, `touch ${name}`));
    const { verdict } = await nudge({ text: `Make the ${name} file`, wait_seconds: 60 });
    expect(verdict).toMatchObject({ kind: "permission", dialog: { subject: `touch ${name}`, truncated: false } });
    expect(exists(name)).toBe(false);
    expect(await nudge({ option, dialog_id: verdict.dialog.id })).toMatchObject({ outcome: "answered" });
    await expect.poll(check).toMatchObject({ state: "idle" });
  }
  expect([exists("approved"), exists("denied")]).toEqual([true, false]);

  let held;
  live.model.script("Take your time", (request) => new Promise((release) => (held = { request, release })));
  live.model.script("also check VAT", { text: "VAT is checked." });
  await nudge({ text: "Take your time" });
  await expect.poll(() => held).toBeDefined();
  expect(await nudge({ text: "also check VAT" })).toMatchObject({ outcome: "queued" });
  expect(held.request.aborted).toBe(false);
  held.release({ text: "The slow answer." });
  await expect.poll(check).toMatchObject({ state: "idle", last_reply: expect.stringMatching(/VAT is checked\.$/) });

  const { messages } = await live.call("read_session", { pane });
  expect(messages.map(({ text }) => text)).toEqual(
    expect.arrayContaining(["Make the approved file", "also check VAT"]),
  );

  const [listed] = await live.turn(pane, { mcp: "list_clarifications" });
  expect(listed).toContain("0 pending requests");
});
