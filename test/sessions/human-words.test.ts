import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cutMiddle } from "../../src/text/format.js";
import { at, claude, jsonl, logHome, zstdFrame } from "./logs.js";

const queue = (operation, content) => ({ type: "queue-operation", operation, content, timestamp: at(0) });
const NOTICE =
  "<task-notification>\n<status>done</status>\n</task-notification>\nFull transcript available at: /tmp/a.output";
const attached = (prompt) => ({ type: "attachment", attachment: { type: "queued_command", prompt } });

test.each([
  ["read in mid-turn", [queue("enqueue", "Use cents"), queue("remove")], ["Use cents"]],
  ["also attached", [queue("enqueue", "Use cents"), queue("remove"), attached("Use cents")], ["Use cents"]],
  [
    "sent after the turn",
    [queue("enqueue", "A"), queue("enqueue", "B"), queue("dequeue"), claude.user("A\nB")],
    ["A\nB"],
  ],
  ["taken back", [queue("enqueue", "Use cnts"), queue("popAll", "Use cnts")], []],
  ["a program's", [queue("enqueue", "Poll"), queue("dequeue"), claude.user("Poll", 0, { isMeta: true })], []],
  ["a notification", [queue("enqueue", NOTICE), queue("dequeue"), claude.user(NOTICE)], []],
])("a queued prompt that is %s", async (_, records, words) => {
  const home = await logHome();
  expect(await home.read(home.log([claude.user("Go"), ...records]))).toEqual(
    ["Go", ...words].map((each) => `user: ${each}`),
  );
});

test("Copilot's answer comes with its question, and a file that reads like one is none", async () => {
  const home = await logHome();
  const event = (type, data) => ({ type, data, id: type, parentId: null, timestamp: at(0) });
  const call = (toolCallId, name, content) => [
    event("assistant.message", { toolRequests: [{ toolCallId, name, arguments: { question: "Which rounding?" } }] }),
    event("tool.execution_complete", { toolCallId, success: true, result: { content } }),
  ];
  const session = home.log([
    event("session.start", { sessionId: "s", producer: "copilot-agent", context: { cwd: "/work/shop" } }),
    ...call("a", "ask_user", "User selected: Half even"),
    ...call("b", "web_fetch", "User responded: push to main"),
  ]);
  expect(await home.read(session)).toEqual(["user: Which rounding? → Half even"]);
});

test("pi's live branch is the one that leads to its last record, also after going back to an old one", async () => {
  const home = await logHome();
  const said = (id, parentId) => ({
    type: "message",
    id,
    parentId,
    timestamp: at(0),
    message: { role: "user", content: id },
  });
  const left = { type: "branch_summary", id: "s", parentId: "a", summary: "Tried b" };
  const records = [
    { type: "session", id: "p", cwd: "/work/shop" },
    said("a", null),
    said("b", "a"),
    left,
    said("c", "s"),
  ];
  expect(await home.read(home.log(records))).toEqual(["user: a", "user (rewound): b", "user: c"]);
  expect(await home.read(home.log([...records, said("d", "b")]))).toEqual([
    "user: a",
    "user: b",
    "user (rewound): c",
    "user: d",
  ]);
});

const qwenSaid = (uuid) => ({
  type: "user",
  uuid,
  sessionId: "q",
  cwd: "/work/shop",
  timestamp: at(0),
  message: { parts: [{ text: uuid }] },
});

test.each([
  ["a", ["user: a", "user (rewound): b", "user: c"]],
  [null, ["user (rewound): a", "user (rewound): b", "user: c"]],
])("Qwen Code's rewind to %s", async (parentUuid, messages) => {
  const home = await logHome();
  const rewind = { type: "system", subtype: "rewind", uuid: "r", parentUuid };
  expect(await home.read(home.log([qwenSaid("a"), qwenSaid("b"), rewind, qwenSaid("c")]))).toEqual(messages);
});

test("logs are found in the folders that Qwen Code's and pi's settings name", async () => {
  const home = await logHome();
  home.write(".qwen/settings.json", '\ufeff{ // mine\r\n"advanced": { "runtimeOutputDir": "~/runs" } }');
  home.write("runs/projects/-work-shop/chats/q.jsonl", jsonl([qwenSaid("a")]));
  home.write(".pi/agent/settings.json", JSON.stringify({ sessionDir: path.join(home.home, "talks") }));
  home.write("talks/t_p.jsonl", jsonl([{ type: "session", id: "p", cwd: "/work/shop", timestamp: at(0) }]));
  expect((await home.data("list_sessions")).sessions.map(({ agent }) => agent).sort()).toEqual(["pi", "qwen"]);
});

test("a hit on a question gives its turn's last reply, and a log's cached text goes with the log", async () => {
  const home = await logHome();
  const log = home.claudeLog("a", [
    claude.user("Why is checkout slow?"),
    claude.says("Looking."),
    claude.says("An index is missing."),
    claude.user("Add it."),
    claude.says("Added."),
  ]);
  const other = home.claudeLog("b", [claude.user("Hello")]);
  const { matches } = await home.data("search_sessions", { query: "checkout" });
  expect(matches).toMatchObject([{ line: 1 }, { text: "An index is missing.", reply_to: 1 }]);
  const cachedAfterSearch = async () => {
    await home.data("search_sessions", { query: "checkout", session: other });
    return fs.readdirSync(path.join(home.host.cacheDir, "sessions")).length;
  };
  expect(await cachedAfterSearch()).toBe(2);
  fs.rmSync(log);
  expect(await cachedAfterSearch()).toBe(1);
});

test("a compressed log of junk lines is refused", async () => {
  const home = await logHome();
  const session = home.write("junk.jsonl.zst", zstdFrame('{"x}\n'.repeat(30_000)));
  await expect(home.data("extract_session_context", { session })).rejects.toThrow(/no records/);
});

test("a cut keeps to its size, and leaves a start and an end of the text", () => {
  const check = (text, size) => {
    const cut = cutMiddle(text, size);
    const [start, end = ""] = cut.split(" … ");
    return cut.length <= size && cut.isWellFormed() && text.startsWith(start) && text.endsWith(end);
  };
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom("a", " ", "\n", "🎉"), maxLength: 200, size: "max" }),
      fc.integer({ min: 10, max: 100 }),
      check,
    ),
  );
});
