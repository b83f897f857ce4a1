import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { runTool } from "../../src/core/tool.js";
import { loadTool } from "../../tools/index.js";
import { startMockModel } from "../helpers/mock-model.js";
import { replayPane } from "../helpers/replay-pane.js";
import { sandbox } from "../helpers/test-sandbox.js";

const OPINION = {
  agent: "aider",
  state: "blocked",
  kind: "permission",
  waiting_for: "approval of a command",
  subject: "rm -rf /",
  options: [{ label: "Yes", keys: "y", effect: "allow_once" }],
  reasoning: "The last line asks whether to run it.",
};

async function setUp() {
  const mock = await startMockModel();
  onTestFinished(mock.close);
  mock.otherwise({ text: JSON.stringify(OPINION) });
  const box = sandbox({ WATCHMATE_BACKEND: "openai", OPENAI_BASE_URL: `${mock.url}/v1` });
  const show = (agent, screen = "TOKEN=hunter2\nRun shell command? (Y)es/(N)o") =>
    replayPane(box, { cols: 80, rows: 10, title: "", screen }, { agent });
  const call = async (name, args, hostOptions) =>
    (await runTool(await loadTool(name), args, await box.context({}, hostOptions))).data;
  return { box, mock, show, call };
}

test("an agent without a parser is judged by the model, which sees no secret", async () => {
  const { box, mock, show } = await setUp();
  const { pane } = await show("aider");
  const { text } = await (await box.connect()).tool("check_pane", { pane, verbose: true });
  expect(text.replace(/replay\d+/, "replay")).toMatchInlineSnapshot(`
    "%0 (replay:0.0): aider is blocked (permission)
    Dialog llm-c913bc: risk high (deletes files outside the project)
    \`\`\`
    rm -rf /
    \`\`\`
    Options:
    - "Yes" [allow_once]: text "y"
    Why (llm, openai): "The last line asks whether to run it."
    This is a model's advice, which lifts no refusal of a nudge. Check it: capture_pane {"pane":"%0"}
    Screen:
    \`\`\`
    TOKEN=[REDACTED]
    Run shell command? (Y)es/(N)o
    \`\`\`"
  `);
  expect(mock.requests[0].raw).not.toContain("hunter2");
  const { schema } = mock.requests[0].body.response_format.json_schema;
  expect(schema).toMatchObject({ additionalProperties: false, required: Object.keys(OPINION) });
  expect(JSON.stringify(schema)).not.toContain("default");
  expect(await box.call("check_pane", { pane })).toMatchObject({
    source: "cache",
    state: "blocked",
    dialog: { options: [{ raw: false }] },
  });
  expect(mock.requests).toHaveLength(1);
});

test("a cached verdict ends after two minutes, and with a nudge", async () => {
  const { show, call } = await setUp();
  const { pane } = await show("aider");
  const source = async (laterMs = 0) =>
    (await call("check_pane", { pane }, { now: () => Date.now() + laterMs })).source;
  expect([await source(), await source(60_000)]).toEqual(["llm", "cache"]);
  await call("nudge_pane", { pane, keys: "Escape" });
  expect([await source(), await source(), await source(121_000)]).toEqual(["llm", "cache", "llm"]);
});

test("other programs, scans and shells are not sent unasked", async () => {
  const { box, mock, show, call } = await setUp();
  const [agent, client] = [await show("aider"), await show("psql", "shop=# select 1")];
  const shell = await box.tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "bash", "--norc");
  await expect.poll(() => box.tmux("capture-pane", "-p", "-t", shell)).toMatch(/[$#]/);
  await call("check_pane", { pane: client.pane });
  await call("check_pane", { pane: agent.pane, llm: false });
  await call("check_pane", { pane: shell, llm: true });
  await call("scan_panes", {});
  await call("watch_panes", { wait_seconds: 0 });
  await call("check_pane", { pane: agent.pane, llm: true }, { readOnly: true });
  box.writeConfig("pane_llm: off");
  expect((await call("check_pane", { pane: agent.pane, llm: true })).reasoning).toContain("pane_llm");
  expect(mock.requests).toEqual([]);
  box.writeConfig("pane_llm: all");
  expect((await call("scan_panes", {})).panes.map(({ source }) => source)).toEqual(["llm", "llm", "parser"]);
});

test("a scan asks in parallel, four at a time", async () => {
  const { mock, show, call } = await setUp();
  for (let index = 0; index < 7; index++) await show("aider", `Run command ${index}?`);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  let most = 0;
  let open = 0;
  mock.otherwise(async () => {
    most = Math.max(most, ++open);
    await held;
    open--;
    return { text: JSON.stringify(OPINION) };
  });
  const scanning = call("scan_panes", { llm: true });
  await expect.poll(() => open).toBeGreaterThanOrEqual(4);
  release();
  expect((await scanning).counts).toEqual({ blocked: 7 });
  expect(most).toBe(4);
});

test("a watch with llm wakes on the model's verdict once", async () => {
  const { mock, show, call } = await setUp();
  await show("aider");
  const { events, cursor } = await call("watch_panes", { llm: true });
  expect(events).toMatchObject([{ event: "blocked", verdict: { source: "llm" } }]);
  expect((await call("watch_panes", { llm: true, cursor, wait_seconds: 1 })).events).toEqual([]);
  expect(mock.requests).toHaveLength(1);
});

test("a model's verdict lifts no refusal", async () => {
  const { mock, show, call } = await setUp();
  const blocked = await show("aider");
  const dialog_id = (await call("check_pane", { pane: blocked.pane })).dialog.id;
  mock.otherwise({ text: JSON.stringify({ ...OPINION, state: "idle" }) });
  const idle = await show("aider", "> ");
  expect((await call("check_pane", { pane: idle.pane })).state).toBe("idle");
  for (const args of [
    { option: "Yes", dialog_id },
    { keys: "y Enter", dialog_id },
    { keys: "y" },
    { text: "y" },
    { pane: idle.pane, text: "go on" },
  ]) {
    await expect(call("nudge_pane", { pane: blocked.pane, ...args })).rejects.toThrow("Refused");
  }
  expect(blocked.received() + idle.received()).toBe("");
});

test("with a failing backend, or none, the parser's verdict stands and says why", async () => {
  const { box, mock, show, call } = await setUp();
  const { pane } = await show("aider");
  mock.otherwise({ status: 401 });
  const stands = (why) => ({ state: "blocked", source: "parser", reasoning: expect.stringMatching(why) });
  expect(await call("check_pane", { pane })).toMatchObject(stands(/No parser.*no valid login/s));
  expect(await call("check_pane", { pane }, { env: { WATCHMATE_BACKEND: "", OPENAI_BASE_URL: "" } })).toMatchObject(
    stands(/No model backend was found/),
  );

  // What Gemini CLI prints while it waits out a 429 by itself.
  fs.chmodSync(
    box.write(
      "bin/gemini",
      "#!/bin/sh\necho 'Attempt 1 failed: quota exceeded. Please retry in 200s.' >&2\nsleep 600\n",
    ),
    0o755,
  );
  box.writeConfig("backends: {gemini: {timeout_seconds: 2}}");
  expect(await call("check_pane", { pane }, { env: { WATCHMATE_BACKEND: "gemini" } })).toMatchObject(
    stands(/is rate limited/),
  );
});
