import fs from "node:fs";
import { expect, test } from "vitest";
import { logs } from "../../../src/agents/pi/logs/index.js";
import { sessionsAt } from "../../../src/sessions/discovery/catalog.js";
import { sessionOfAgent, turnOf } from "../../../src/sessions/index.js";
import { fuzzRecords } from "../../helpers/log-fuzz.js";
import { jsonl, logHome } from "../../sessions/logs.js";

const FILE = "test/agents/pi/logs/session.jsonl";
const RECORDS = fs
  .readFileSync(FILE, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const [{ id: ID, cwd: CWD }] = RECORDS;
const message = (id, parentId, more) => ({
  type: "message",
  id,
  parentId,
  timestamp: "2026-12-25T16:20:00Z",
  message: more,
});

async function homeWith(records) {
  const home = await logHome({ cwd: CWD, nowMs: Date.parse("2026-12-25T17:00:00Z") });
  return {
    home,
    file: home.write(`.pi/agent/sessions/--home-dev-shop--/2026-12-25T16-12-34-545Z_${ID}.jsonl`, jsonl(records)),
  };
}

test("a real session is listed, read, searched and found by its screen, and is known outside its folder", async () => {
  const { home } = await homeWith([...RECORDS, { type: "session_info", id: "n", name: "Coupons" }]);
  expect((await home.data("list_sessions")).sessions).toMatchObject([
    { id: ID, agent: "pi", cwd: CWD, title: "Coupons" },
  ]);
  const said = await home.read(ID);
  expect(said.filter((line) => line.startsWith("user"))).toHaveLength(4);
  expect(said.at(-1)).toBe("assistant: Still open: per-customer redemption limits, and the expiry timezone.");
  expect(await home.read(home.write("copy.jsonl", jsonl(RECORDS)))).toEqual(said);
  expect(await home.text("search_sessions", { query: "redemption" })).toContain("per-customer redemption limits");
  const found = async (screen) => (await sessionOfAgent({ agent: "pi", cwd: CWD, screen }, home.host))?.id;
  expect([await found(said.at(-1)), await found("Something else")]).toEqual([ID, undefined]);
});

const cutShort = (stopReason, more) =>
  message("z", "y", { role: "assistant", stopReason, content: [{ type: "toolCall", id: "c", name: "bash" }], ...more });

test.each([
  ["a call waits", RECORDS.slice(0, -4), { running: true, pending: [{ action: "command", subject: "rm -rf test" }] }],
  ["it has finished", RECORDS, { running: false, ended: "finished" }],
  ["it was interrupted", [...RECORDS.slice(0, -1), cutShort("aborted")], { ended: "interrupted", pending: [] }],
  [
    "it failed",
    [...RECORDS.slice(0, -1), cutShort("error", { errorMessage: "429" })],
    { ended: "failed", error: "429" },
  ],
  [
    "the human ran a command",
    [...RECORDS, message("z", "y", { role: "bashExecution", command: "ls", output: "", exitCode: 0 })],
    { running: false, pending: [] },
  ],
])("the turn when %s", async (_, records, wanted) => {
  const { home, file } = await homeWith(records);
  const [session] = await sessionsAt(file, home.host);
  expect(await turnOf(session, home.host)).toMatchObject(wanted);
});

test("a branch that was left is marked as rewound", async () => {
  const { home } = await homeWith([
    ...RECORDS,
    message("z", RECORDS.at(-2).parentId, { role: "user", content: "Ship it" }),
  ]);
  const said = await home.read(ID);
  expect(said.at(-1)).toBe("user: Ship it");
  expect(said).not.toContain("user: Leave the tests. What is still open?");
});

test("any value anywhere in a record is survived", () => fuzzRecords(logs, RECORDS));
