import fc from "fast-check";
import { expect, test } from "vitest";
import { catalog } from "../../src/catalog.js";
import { validate } from "../../src/core/tool.js";
import { parseRange, parseTime } from "../../src/sessions/time.js";
import { loadTool } from "../../tools/index.js";
import { sandbox } from "../helpers/test-sandbox.js";

/** Pairs of a value that fits a schema and the same value as a model might send it. */
function spellings(schema) {
  const orAsText = (pairs) =>
    fc.tuple(pairs, fc.boolean()).map(([[plain, sent], asText]) => [plain, asText ? JSON.stringify(sent) : sent]);
  const same = (values) => values.map((value) => [value, value]);
  if (schema.anyOf) return spellings(schema.anyOf[0]);
  if (schema.enum) return same(fc.constantFrom(...schema.enum));
  if (schema.type === "boolean") return orAsText(same(fc.boolean()));
  if (schema.type === "number" || schema.type === "integer") {
    const min = Math.max(1, schema.minimum ?? 1);
    return orAsText(same(fc.integer({ min, max: Math.min(schema.maximum ?? 1e6, min + 50) })));
  }
  if (schema.type === "array") {
    const lists = fc.array(spellings(schema.items), { minLength: 1, maxLength: 3 });
    return fc.oneof(
      orAsText(lists.map((pairs) => [pairs.map(([plain]) => plain), pairs.map(([, sent]) => sent)])),
      spellings(schema.items).map(([plain, sent]) => [[plain], sent]),
    );
  }
  return schema.type === "object" ? orAsText(objects(schema)) : same(fc.constantFrom("word", "007", "1.10", "no"));
}

function objects({ properties, required = [] }) {
  const unused = fc.constantFrom(undefined, null, "").map((sent) => [undefined, sent]);
  const fields = Object.entries(properties).map(([name, inner]) => [
    name,
    required.includes(name) ? spellings(inner) : fc.oneof(spellings(inner), unused),
  ]);
  const side = (record, at) =>
    Object.fromEntries(
      Object.entries(record).flatMap(([name, pair]) => (pair[at] === undefined ? [] : [[name, pair[at]]])),
    );
  return fc.record(Object.fromEntries(fields)).map((record) => [side(record, 0), side(record, 1)]);
}

test.for(catalog)("$name reads each spelling of its arguments as the plain one", async ({ name, input }) => {
  const tool = await loadTool(name);
  fc.assert(
    fc.property(objects(input), ([plain, sent]) => void expect(validate(tool, sent)).toEqual(tool.schema.parse(plain))),
  );
});

test("over MCP no schema has a union, and of all those spellings only a misspelt name is at fault", async () => {
  const { client, tool } = await sandbox().connect();
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools)).not.toMatch(/"(?:anyOf|oneOf|allOf)"|"type":\[/);
  for (const { name } of tools) {
    for (const [, sent] of fc.sample(objects(catalog.find((each) => each.name === name).input), 10)) {
      // The misspelt name also keeps the tool from running.
      const { text } = await tool(name, { ...sent, pain: null });
      expect(text).toMatch(/^Unknown argument pain\. Valid: [\w, ]+\. Correct the call/);
    }
  }
});

test.for([
  ["read_session", { lines: 7 }, { lines: 7 }],
  ["read_cast", { path: "a", from: 1.5, to: "10:30" }, { from: 1.5, to: "10:30" }],
  ["request_clarification", { parallel_work_available: true }, { parallel_work_available: true }],
  ["request_clarification", { questions: "Which?", work_continues: "True" }, { questions: [{ text: "Which?" }] }],
  ["answer_clarification", { request_id: "a", responses: { answer: 5432 } }, { responses: [{ answer: "5432" }] }],
  ["scan_panes", { states: "blocked, error", llm: "null" }, { states: ["blocked", "error"] }],
  ["nudge_pane", { pane: "%1", options: "[x] a, b", option: [] }, { options: ["[x] a, b"] }],
  ["mark_cast", { path: "a", remove: { timestamp: "10:30", category: "success" } }, { remove: [{ timestamp: 630 }] }],
  ["start_agent", { agent: "codex", worktree: "true" }, { worktree: expect.stringMatching(/^agent-/) }],
])("%s takes %j", async ([name, sent, read]) => {
  expect(validate(await loadTool(name), sent)).toMatchObject(read);
});

test.for([
  ["request_clarification", { questions: '[{"text":"Which?"' }, "questions: expected array"],
  ["request_clarification", { questions: [{ text: "Which?", option: null }] }, "Unknown argument option in"],
  ["answer_clarification", { request_id: "a", responses: [{ answer: 1.1 }] }, "expected string; got 1.1"],
  ["nudge_pane", { pane: "%1", options: "['a', 'b']" }, "options: expected array"],
  ["nudge_pane", { pane: "%1", text: false }, "text: expected string"],
  ["nudge_pane", { pane: "", text: "x" }, "argument pane"],
  ["nudge_pane", { pane: "%1", interrupt: "maybe" }, "interrupt: expected boolean"],
  ["capture_pane", { pane: "%1", scrollback: "0x10" }, "scrollback: expected number"],
  ["mark_cast", { path: "a", remove: [{ timestamp: 5, lable: "x" }] }, "lable in remove[0]. Valid: timestamp, label"],
])("%s refuses %j", async ([name, sent, fault]) => {
  const tool = await loadTool(name);
  expect(() => validate(tool, sent)).toThrow(fault);
});

test("clock times are the latest that have passed, and a range's end follows its start", () => {
  const now = Date.parse("2026-03-02T10:45Z");
  const at = (given) => new Date(parseTime(given, "since", now)).toISOString().slice(8, 16);
  expect(["10:30", "9:05 UTC", "11:00", "2pm", "12:10 am", "11:30+01:00"].map(at)).toEqual([
    "02T10:30",
    "02T09:05",
    "01T11:00",
    "01T14:00",
    "02T00:10",
    "02T10:30",
  ]);
  for (const bad of ["25:00", "13pm", "10", "10:3"]) expect(() => at(bad)).toThrow("is not a time");
  const minutes = (from, to) => {
    const { fromMs, toMs } = parseRange({ from, to }, now, now);
    return (toMs - fromMs) / 60_000;
  };
  expect([minutes("10:30", "11:00"), minutes("23:30", "0:30"), minutes("2026-01-01T08:00", "8:10")]).toEqual([
    30, 60, 10,
  ]);
  expect(() => minutes("10:30", "10:00")).toThrow("is after");
});

test("a bare number names a session, and the result says so when a pane has that number", async () => {
  const box = sandbox();
  for (const name of ["1", "api", "2"]) await box.tmux("new-session", "-d", "-s", name, "sleep 60");
  const { tool } = await box.connect();
  const note = 'For the pane %1 (api:0.0), give "%1".';
  expect(await tool("check_pane", { pane: "1" })).toEqual({ failed: false, text: expect.stringContaining(note) });
  expect(await tool("read_session", { pane: "1" })).toEqual({ failed: true, text: expect.stringContaining(note) });
  expect(await box.call("capture_pane", { pane: "1" })).toMatchObject({
    pane: "%0",
    argument_notes: [expect.stringContaining(note)],
  });
  for (const pane of ["2", "%1", "api"]) expect((await tool("check_pane", { pane })).text).not.toContain("Note:");
});

test("no result, error or prompt holds half a character", async () => {
  const box = sandbox();
  const { client, tool } = await box.connect();
  const half = "🎉".slice(0, 1);
  const texts = [
    (await tool("request_clarification", { questions: `Which ${half}?`, wait_seconds: 0 })).text,
    (await tool("read_cast", { path: `a${half}.cast` })).text,
    await tool(`a${half}`).catch(({ message }) => message),
    (await client.getPrompt({ name: "background_task", arguments: { task: `a ${half}` } })).messages[0].content.text,
    (await box.call("search_sessions", { query: `word ${half}` })).query,
  ];
  for (const text of texts) expect([text.isWellFormed(), text.includes("\ufffd")]).toEqual([true, true]);
});

test("what the caller passed in comes back as given, and is masked for others", async () => {
  const { tool } = await sandbox().connect();
  const text = "Is token=x8Kq2mVt9Lp4 right?";
  expect((await tool("request_clarification", { questions: [{ text }], wait_seconds: 0 })).text).toContain(text);
  expect((await tool("list_clarifications")).text).toContain("token=[REDACTED]");
});
