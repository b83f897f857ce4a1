import fs from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { parseProtocol, stringifyProtocol } from "../../src/clarifications/protocol-yaml.js";
import { WatchmateError } from "../../src/text/errors.js";
import { desk } from "./desk.js";

const response = (answer) => `agent_id: a\nresponses:\n  - question_id: Q1\n    answer: ${answer}\n`;

test.for([
  ["a version", response("1.10"), "1.10"],
  ["no", response("no"), "no"],
  ["a hash", response("see issue #42"), "see issue #42"],
  ["a colon", response("use this: that"), "use this: that"],
  ["a comment", response("yes  # obviously"), "yes"],
  ["a second line", response("Use Postgres.\n      Note: leave #prod alone"), "Use Postgres.\nNote: leave #prod alone"],
  ["a number on the next line", response("merge\n#17 first"), "merge\n#17 first"],
  ["a start on the next line", response("\n      see #17\n\n      and #18"), "see #17\n\nand #18"],
  ["lines that a program wrapped", response(`${"word ".repeat(14)}end\n      more`), `${"word ".repeat(14)}end more`],
  ["a quoted start", response('"yes", but later'), '"yes", but later'],
  ["a hash after quotes", response("'PR' #17"), "'PR' #17"],
  ["brackets", response("[WIP], then {name}"), "[WIP], then {name}"],
  ["no-break spaces after its keys", response("x").replaceAll(": ", ":\u00a0"), "x"],
  ["a key of a script's own", `${response("x")}resume_from: step 2\n`, "x"],
  ["a sign", response("> 5 rows"), "> 5 rows"],
  ["a list", response("\n      - PR #17\n      - PR #18"), '["PR #17","PR #18"]'],
  ["JSON", JSON.stringify({ responses: [{ answer: "a #1" }] }, null, 2), "a #1"],
  ["a block", response("|\n      answer: a #b\n      second"), "answer: a #b\nsecond\n"],
  [
    "markers, a BOM and CRLF",
    `\ufeff[CLARIFICATION_RESPONSE]\n\n${response("x")}[/CLARIFICATION_RESPONSE]`.replaceAll("\n", "\r\n"),
    "x",
  ],
  ["UTF-16", Buffer.from(`\ufeff${response("é")}`, "utf16le"), "é"],
  ["no last newline", response("x").trimEnd(), "x"],
])("a response written by hand with %s", async ([, text, answer]) => {
  const { ask, put } = desk();
  await ask("a", "Which?");
  put("a.response.yaml", text);
  expect(await ask("a", "Which?", { wait_seconds: 30 })).toMatchObject({
    status: "answered",
    responses: [{ question_id: "Q1", answer }],
  });
});

test.for([
  [
    "a comma in braces",
    "responses: [{answer: yes, but only on staging}]\n",
    '"but only on staging" stands after a comma',
  ],
  ["an indented resume_signal", response("x\n    resume_signal: false"), "at the start of its line"],
  ["a resume_signal under the text", response("x\n      resume_signal: false"), "line 4"],
  ["a misspelt resume_signal", `${response("x")}resume-signal: false\n`, "must be spelt resume_signal"],
  ["an answer outside its item", "responses:\n  - question_id: Q1\nanswer: x\n", "must line up"],
  ["a second line that is not indented", `${response("x")}but not today\n`, "line 5"],
  ["Windows-1252", Buffer.from(response("Café"), "latin1"), "line 4 is not UTF-8"],
])("a response with %s stays pending, with the cause", async ([, text, cause]) => {
  const { ask, put } = desk();
  await ask("a", "Which?");
  put("a.response.yaml", text);
  expect(await ask("a", "Which?")).toMatchObject({ status: "pending", note: expect.stringContaining(cause) });
});

test("text under a key or an id that the protocol does not know is passed on", async () => {
  const { ask, put, list } = desk();
  await ask("a", "Which?");
  put("a.response.yaml", `${response("x")}    But: not #prod\n  - question_id: Q7\n    answer: y\nOne more thing: z\n`);
  expect(await ask("a", "Which?")).toMatchObject({
    responses: [{ answer: "x", additional_context: "But: not #prod" }],
    additional_context: "One more thing: z\nAnother entry, for Q7: y",
  });
  put(
    "s.needed.yaml",
    "blocked_at: step #2\nquestions:\n- text: Which?\n  options:\n  - merge PR #17\n  - Redis: fast\n  hint: h\n- text: When?\npriority: high\n",
  );
  expect((await list()).requests).toMatchObject([
    {
      blocked_at: "step #2",
      questions: [{ options: ["merge PR #17", "Redis: fast"], context: "hint: h" }, { text: "When?" }],
      other_fields: "priority: high",
    },
  ]);
});

test("a file that was read at rest is read again when it changes", async () => {
  const { put, list } = desk();
  const texts = async () => (await list()).requests.map(({ questions }) => questions[0].text);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  put("s.needed.yaml", "questions: [{text: One}]\n");
  expect([await texts(), await texts()]).toEqual([["One"], ["One"]]);
  put("s.needed.yaml", "questions: [{text: Three}]\n");
  expect(await texts()).toEqual(["Three"]);
});

test("a response cut off at any point is pending or whole", async () => {
  const { ask, put, list } = desk();
  await ask("a", "Which?");
  const whole = `${response("PostgreSQL")}resume_signal: true\n`;
  for (let length = 0; length < whole.length; length++) {
    put("a.response.yaml", whole.slice(0, length));
    const [{ status, responses }] = (await list({ status: "all" })).requests;
    expect(status === "pending" ? "PostgreSQL" : responses[0].answer).toBe("PostgreSQL");
  }
});

test("a broken response is reported with its line, and kept when it is replaced", async () => {
  const { ask, put, answer, box } = desk();
  await ask("a", "Which?");
  put("a.response.yaml", "agent_id: a\nresponses:\n  - question_id: Q1\n   answer: [x\n");
  const { request_id, status, note } = await ask("a", "Which?");
  expect([status, note]).toEqual(["pending", expect.stringMatching(/a\.response\.yaml.*line 4/)]);
  await answer(request_id, { Q1: "y" });
  expect(fs.readdirSync(path.join(box.env.WATCHMATE_CLARIFICATIONS_DIR, "archive"))).toEqual([
    expect.stringMatching(/^a\.unused/),
  ]);
});

test("a response left from earlier answers nothing", async () => {
  const { ask, put } = desk();
  put("a.response.yaml", response("old"));
  expect((await ask("a", "Which?", { wait_seconds: 0.3 })).status).toBe("pending");
  put("a.response.yaml", `request_id: req-other\n${response("old")}`);
  expect(await ask("a", "Which?", { wait_seconds: 0.3 })).toMatchObject({
    status: "pending",
    note: expect.stringContaining("earlier request"),
  });
});

test("a script's question is listed, and the script can read the answer", async () => {
  const { put, list, answer, ask } = desk();
  const old = put("s.response.yaml", response("old"));
  fs.utimesSync(old, 1, 1);
  put(
    "s.needed.yaml",
    "[CLARIFICATION_NEEDED]\nagent_id: s\ntimestamp: 2026-01-01T00:00:00Z\nblocked_at: x\nreason: y\nquestions:\n  - question_id: Q1\n    text: Go on?\n    context: z\n",
  );
  const [{ request_id }] = (await list()).requests;
  await answer(request_id, { Q1: "no" });
  const read = (file) => parse(fs.readFileSync(file, "utf8"), { version: "1.1" });
  expect(read(old)).toMatchObject({
    agent_id: "s",
    resume_signal: true,
    responses: [{ question_id: "Q1", answer: "no" }],
  });

  await ask("a", "Which?");
  const required = {
    agent_id: "a",
    timestamp: expect.any(String),
    blocked_at: "",
    reason: "",
    questions: [{ question_id: "Q1", text: "Which?", context: "" }],
  };
  expect(read(old.replace("s.response", "a.needed"))).toMatchObject(required);
});

test("bad files are reported and hide nothing", async () => {
  const { ask, put, list } = desk();
  await ask("good", "Which?");
  const laughs = Array.from(
    { length: 30 },
    (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}]`,
  ).join("\n");
  put("aliases.needed.yaml", `l0: &l0 x\n${laughs}\nquestions: *l30\n`);
  put("deep.needed.yaml", "[".repeat(100_000));
  put("huge.needed.yaml", "#".repeat(300_000));
  put("newer.needed.yaml", "format_version: 2\nquestions: [{text: x}]\n");
  const empty = put("empty.needed.yaml", "");
  fs.mkdirSync(empty.replace("empty.", "folder."));
  execaSync("mkfifo", [empty.replace("empty.", "fifo.")]);
  const { requests, problems } = await list();
  expect(requests.map(({ agent_id }) => agent_id)).toEqual(["good"]);
  expect(problems).toHaveLength(7);
});

test.for(["../escape", "a/b", ".hidden", "-x", "a\0"])("the agent id %j is refused", async (id) => {
  await expect(desk().ask(id, "Where?")).rejects.toThrow("cannot name a path");
});

test("a folder that others can write, or that lies in one, is refused", async () => {
  const { box, ask, list, put } = desk();
  const folder = path.dirname(put("x", ""));
  fs.chmodSync(folder, 0o777);
  await expect(list()).rejects.toMatchObject({ code: "unsafe_folder" });
  fs.chmodSync(folder, 0o700);
  fs.chmodSync(box.home, 0o777);
  await expect(ask("a", "Which?")).rejects.toMatchObject({ code: "unsafe_folder" });
});

test.runIf(process.getuid() === 0)("another user's folder is refused", async () => {
  const { ask, put } = desk();
  fs.chownSync(path.dirname(put("x", "")), 12_345, 12_345);
  await expect(ask("a", "Which?")).rejects.toThrow("belongs to another user");
});

test("format version 1 opens whole", async () => {
  const { box, list, resume } = desk();
  fs.cpSync("test/fixtures/clarifications/v1", box.env.WATCHMATE_CLARIFICATIONS_DIR, { recursive: true });
  expect((await list({ status: "cancelled" })).requests).toMatchObject([
    { request_id: "req-0b1d22aa90", agent_id: "importer" },
  ]);
  expect(JSON.parse(JSON.stringify(await resume("req-3f9a1c07be")))).toMatchInlineSnapshot(`
    {
      "agent_id": "importer",
      "answered_by": "claude-code",
      "blocked_at": "choosing a store",
      "expires_at": "2026-12-26T07:00:00.000Z",
      "pane": "%3",
      "questions": [
        {
          "context": "The import runs nightly.",
          "current_assumption": "SQLite",
          "options": [
            "PostgreSQL",
            "SQLite",
          ],
          "question_id": "Q1",
          "text": "Which database?",
          "type": "blocking",
        },
      ],
      "reason": "both would do",
      "request_id": "req-3f9a1c07be",
      "responses": [
        {
          "answer": "PostgreSQL",
          "question_id": "Q1",
          "reasoning": "It is already deployed.",
        },
      ],
      "session": "53a950c1-d454-4ef2-9da0-6b454750c004",
      "status": "answered",
      "timestamp": "2026-12-25T07:00:00.000Z",
      "work_continues": true,
    }
  `);
});

const yamlish = fc
  .array(
    fc.constantFrom(
      "answer: ",
      " #x",
      "\n",
      "  ",
      "- ",
      "|",
      '"',
      "'",
      "no",
      "1.10",
      ": ",
      "[CLARIFICATION_RESPONSE]",
      "```",
      "é",
      "\t",
      "\r",
      "&a",
      "*a",
      "{",
    ),
    { maxLength: 30 },
  )
  .map((parts) => parts.join(""));

test("any answer comes back as it was written", () => {
  fc.assert(
    fc.property(fc.oneof(yamlish, fc.string({ unit: "grapheme" })), (answer) => {
      const data = { responses: [{ answer, options: [answer] }] };
      expect(parseProtocol(stringifyProtocol(data), "file")).toEqual(data);
    }),
    { numRuns: 2000, examples: [["  \n"]] },
  );
});

test("no word of an unquoted answer is lost", () => {
  const word = fc.constantFrom(
    "w",
    "#w",
    "w,",
    "w:",
    '"w"',
    "'w",
    "[w]",
    "{w}",
    "*w",
    "!w",
    "- w",
    "w\n     ",
    "w\n\n     ",
  );
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), (words) => {
      const text = `so ${words.join(" ")}`;
      expect(parseProtocol(response(text), "file").responses[0].answer.split(/\s+/)).toEqual(text.trim().split(/\s+/));
    }),
    { numRuns: 500 },
  );
});

test("any text parses or is a clear error", () => {
  fc.assert(
    fc.property(yamlish, (text) => {
      try {
        parseProtocol(text, "file");
      } catch (error) {
        expect(error).toBeInstanceOf(WatchmateError);
      }
    }),
    { numRuns: 1000 },
  );
});
