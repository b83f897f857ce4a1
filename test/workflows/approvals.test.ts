import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { agentNamed, agentsWith } from "../../src/agents/index.js";
import { catalog } from "../../src/catalog.js";
import { approvalByHand, approveTools, toolsThatAsk } from "../../src/workflows/setup/approvals.js";
import { createSandbox } from "../helpers/sandbox.js";

async function user(agent, text) {
  const box = createSandbox();
  onTestFinished(box.dispose);
  const context = await box.context();
  const file = (await agent.approvals()).file(context);
  if (text) box.write(file, text);
  return {
    approve: (level) => approveTools(agent, { level, tools: catalog, dryRun: false }, context),
    asking: async () => (await toolsThatAsk(agent, catalog, context)).map(({ name }) => name),
    read: () => fs.readFileSync(file, "utf8"),
  };
}

test.each(agentsWith("approvals"))("$id: all, read and none, each safe to repeat", async (agent) => {
  const { approve, asking } = await user(agent);
  const before = await asking();
  expect(await approve("none")).toBeUndefined();
  if (await approvalByHand(agent)) {
    expect([await approve("all"), await asking()]).toEqual([undefined, before]);
    return;
  }
  await approve("all");
  expect([await asking(), await approve("all")]).toEqual([[], undefined]);
  await approve("read");
  expect(await asking()).toEqual(before.filter((name) => catalog.find((tool) => tool.name === name).effect !== "read"));
  await approve("none");
  expect(await asking()).toEqual(before);
});

test.each([
  ["claude", '\ufeff{\r\n  // mine\r\n  "permissions": { "allow": ["Bash(ls)"] }\r\n}', "Bash(ls)"],
  ["codex", '# mine\nmodel = "x"\n\n[mcp_servers.watchmate]\ncommand = "node" # kept\n', "# kept"],
  ["opencode", '{ /* mine */ "permission": "ask" }', '"*": "ask"'],
])("%s keeps the user's own settings and comments", async (id, text, kept) => {
  const { approve, asking, read } = await user(agentNamed(id), text);
  expect(await asking()).toContain("nudge_pane");
  await approve("all");
  expect(await asking()).toEqual([]);
  await approve("none");
  for (const part of ["mine", kept]) expect(read()).toContain(part);
});
