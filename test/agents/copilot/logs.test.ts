import fs from "node:fs";
import { expect, test } from "vitest";
import { logs } from "../../../src/agents/copilot/logs/index.js";
import { sessionOfAgent, turnOf } from "../../../src/sessions/index.js";
import { recordsIn, shopHome, turnIn, upTo } from "../../helpers/agent-logs.js";
import { fuzzRecords } from "../../helpers/log-fuzz.js";
import { jsonl } from "../../sessions/logs.js";

const COUPONS = recordsIn("test/agents/copilot/logs/coupons.jsonl");
const DIALOGS = recordsIn("test/agents/copilot/logs/dialogs.jsonl");
const ID = COUPONS[0].data.sessionId;
const FOLDER = `.copilot/session-state/${ID}`;

test("a real session is listed by its name, read and searched, and is known outside its folder", async () => {
  const home = await shopHome();
  home.write(`${FOLDER}/events.jsonl`, jsonl(COUPONS));
  home.write(`${FOLDER}/workspace.yaml`, `id: ${ID}\r\nname: Coupons\r\n`);
  expect((await home.data("list_sessions")).sessions).toMatchObject([
    { id: ID, agent: "copilot", cwd: "/home/dev/shop", title: "Coupons" },
  ]);
  const said = await home.read(ID);
  expect(said.filter((line) => line.startsWith("user"))).toHaveLength(4);
  expect(await home.read(home.log(COUPONS))).toEqual(said);
  expect(await home.text("search_sessions", { query: "redemption" })).toContain("per-customer redemption limits");
  const context = await home.text("extract_session_context", { session: ID });
  for (const part of ["integer cents", "round percentages down", "src/coupons.js", "node --test", "main"])
    expect(context).toContain(part);
});

test("feedback, answers and a queued message are the user's words, and a subagent's task is not", async () => {
  const home = await shopHome();
  const { messages } = await home.data("read_session", { session: home.log(DIALOGS) });
  const texts = messages.filter(({ role }) => role === "user").map(({ text }) => text);
  expect(texts).toEqual(expect.arrayContaining(["use another name", "Which db? → Mongo", "queued words"]));
  expect(texts).not.toContain("please do-csh");
});

test.each([
  [
    "a call waits",
    upTo(COUPONS, "rm -rf test"),
    { running: true, pending: [{ subject: "rm -rf test" }], context_percent: 14 },
  ],
  ["a call was refused with Escape", upTo(COUPONS, '"abort"'), { running: false, ended: "denied", pending: [] }],
  ["one request of a turn is over", upTo(COUPONS, "assistant.turn_end"), { running: true, pending: [] }],
  ["the reply is there", COUPONS, { running: false, ended: "finished" }],
  ["feedback lets the turn go on", upTo(DIALOGS, "User feedback"), { running: true, pending: [] }],
  ["a server's tool waits", upTo(DIALOGS, "my-srv-poke"), { pending: [{ action: "tool", subject: "my-srv.poke" }] }],
  ["the model failed", upTo(DIALOGS, "session.error"), { ended: "failed", error: "400 Status 400" }],
])("the turn when %s", async (_, records, wanted) => expect(await turnIn(records)).toMatchObject(wanted));

test("a subagent's call is pending, and its reply does not end its parent's turn", async () => {
  const own = (record) => record.agentId && record.type === "assistant.message";
  const [asks, replies] = [DIALOGS.findIndex(own), DIALOGS.findLastIndex(own)];
  expect((await turnIn(DIALOGS.slice(0, asks + 1))).pending).toMatchObject([
    { tool: "task" },
    { subject: "touch a.txt" },
  ]);
  expect(await turnIn(DIALOGS.slice(0, replies + 1))).toMatchObject({ running: true, pending: [{ tool: "task" }] });
});

test("a pane's session is the one that its process has locked, and a prompt that is taken back leaves the log", async () => {
  const home = await shopHome();
  const file = home.write(`${FOLDER}/events.jsonl`, jsonl(upTo(COUPONS, "Now run the tests")));
  const found = () => sessionOfAgent({ agent: "copilot", pid: process.pid, cwd: "/home/dev/shop" }, home.host);
  expect(await found()).toBeUndefined();
  const lock = home.write(`${FOLDER}/inuse.${process.pid}.lock`, "");
  const session = { ...(await found()), processStartedMs: undefined };
  expect(await turnOf(session, home.host)).toMatchObject({ session: ID, running: true });
  fs.writeFileSync(file, jsonl(upTo(COUPONS, "Now run the tests").slice(0, -1)));
  expect(await turnOf(session, home.host)).toMatchObject({ running: false });

  // This lock is older than the process that has its pid now.
  fs.utimesSync(lock, 1000, 1000);
  expect(await found()).toBeUndefined();
});

test("fuzz: any value anywhere in a record", () => fuzzRecords(logs, [...COUPONS, ...DIALOGS]));
