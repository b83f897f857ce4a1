import { expect, test } from "vitest";
import { logs } from "../../../src/agents/qwen/logs/index.js";
import { sessionOfAgent, turnOf } from "../../../src/sessions/index.js";
import { readProcessTableSync } from "../../../src/system/process-table.js";
import { recordsIn, shopHome, turnIn, upTo } from "../../helpers/agent-logs.js";
import { fuzzRecords } from "../../helpers/log-fuzz.js";
import { jsonl } from "../../sessions/logs.js";

const COUPONS = recordsIn("test/agents/qwen/logs/coupons.jsonl");
const DIALOGS = recordsIn("test/agents/qwen/logs/dialogs.jsonl");
const [{ sessionId: ID }] = COUPONS;
const PROJECT = ".qwen/projects/-home-dev-shop";
const calling = (name, args, more) => ({
  ...upTo(COUPONS, "functionCall").at(-1),
  message: { role: "model", parts: [{ functionCall: { id: name, name, args } }] },
  ...more,
});

test("a real session is listed, read and searched, and is known outside its folder", async () => {
  const home = await shopHome();
  const titled = { ...COUPONS.at(-1), subtype: "custom_title", systemPayload: { customTitle: "Coupons" } };
  home.write(`${PROJECT}/chats/${ID}.jsonl`, jsonl([...COUPONS, titled]));
  home.write(`${PROJECT}/chats/${ID}.runtime.json`, "{}");
  expect((await home.data("list_sessions")).sessions).toMatchObject([
    { id: ID, agent: "qwen", cwd: "/home/dev/shop", title: "Coupons" },
  ]);
  const said = await home.read(ID);
  expect(said.filter((line) => line.startsWith("user"))).toHaveLength(4);
  expect(said.join()).not.toMatch(/I should read|Nothing to save/);
  expect(await home.read(home.log(COUPONS))).toEqual(said);
  expect(await home.text("search_sessions", { query: "redemption" })).toContain("per-customer redemption limits");
  const context = await home.text("extract_session_context", { session: ID });
  for (const part of ["integer cents", "round percentages down", "src/coupons.js", "node --test", "main"])
    expect(context).toContain(part);
});

test("answers and a queued message are the user's words", async () => {
  const home = await shopHome();
  const { messages } = await home.data("read_session", { session: home.log(DIALOGS) });
  expect(messages.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual(
    expect.arrayContaining(["Which pay? → PayPal\nWhich db? → Lite", "queued words"]),
  );
});

const withError = (change) => {
  const records = structuredClone(upTo(DIALOGS, "api_error"));
  Object.assign(records.at(-1).systemPayload.uiEvent, change);
  return records;
};

test.each([
  ["a call waits", upTo(COUPONS, "rm -rf test"), { running: true, pending: [{ subject: "rm -rf test" }] }],
  ["a call was refused", upTo(COUPONS, "did not allow"), { running: false, ended: "denied", pending: [] }],
  ["the reply is there", COUPONS, { running: false, ended: "finished" }],
  ["the key is wrong", withError({}), { ended: "failed", error: "401 Status 401" }],
  ["a limit is waited out", withError({ status_code: 429 }), { running: true, error: "401 Status 401" }],
  ["a request on the side failed", withError({ prompt_id: "side#0" }), { running: true, error: undefined }],
  [
    "a server's tool waits",
    [COUPONS[0], calling("tool_call", { name: "mcp__my_db__run_query", arguments: { sql: "x" } })],
    { pending: [{ action: "tool", subject: "my_db.run_query", body: '{"sql":"x"}' }] },
  ],
])("the turn when %s", async (_, records, wanted) => expect(await turnIn(records)).toMatchObject(wanted));

test("a pane's session is named by its pid file, and has its subagents' calls", async () => {
  const home = await shopHome();
  home.write(`${PROJECT}/chats/${ID}.jsonl`, jsonl([COUPONS[0], calling("agent", {})]));
  const below = calling("run_shell_command", { command: "make" }, { isSidechain: true, agentId: "a" });
  home.write(`${PROJECT}/subagents/${ID}/agent-a.jsonl`, jsonl([below]));
  const { startTicks } = readProcessTableSync().get(process.pid);
  const found = (ticks) => {
    const status = { sessionId: ID, procStart: `89867b6c-9c07-4a06-a5d0-be2e4b987262:${ticks}` };
    home.write(`.qwen/sessions/${process.pid}.json`, JSON.stringify(status));
    return sessionOfAgent({ agent: "qwen", pid: process.pid, cwd: "/home/dev/shop" }, home.host);
  };
  const session = { ...(await found(startTicks)), processStartedMs: undefined };
  expect((await turnOf(session, home.host)).pending).toMatchObject([{ tool: "agent" }, { subject: "make" }]);
  // Another process has the pid now. Only Linux tells when a process started so exactly.
  if (startTicks) expect(await found(1)).toBeUndefined();
});

test("fuzz: any value anywhere in a record", () => fuzzRecords(logs, [...COUPONS, ...DIALOGS]));
