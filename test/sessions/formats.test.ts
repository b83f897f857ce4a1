import { describe, expect, test } from "vitest";
import { at, claude, codex, fixture, gemini, jsonl, logHome, START_MS } from "./logs.js";

const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

describe("Claude Code", () => {
  test("lost input: the human's words are found in every channel", async () => {
    const home = await logHome();
    const queued = (prompt, commandMode) => ({
      type: "attachment",
      timestamp: at(1),
      attachment: { type: "queued_command", prompt, commandMode },
    });
    const log = home.log([
      claude.user(
        "<command-message>plan</command-message>\n<command-name>/plan</command-name>\n<command-args>a cart</command-args>",
      ),
      { type: "queue-operation", operation: "enqueue", timestamp: at(1), content: "use cents" },
      queued("use cents", "prompt"),
      queued("a task ended", "task-notification"),
      claude.result("a", `${REJECTED} To tell you how to proceed, the user said:\nkeep the file`, 2, {
        is_error: true,
      }),
      claude.result("b", 'User has answered your questions: "Stack?"="No", "Round?"="Down". You can now continue.', 3),
      claude.result(
        "c",
        "Your questions have been answered: …",
        4,
        {},
        { toolUseResult: { answers: { "Tax?": 'Say "VAT"' } } },
      ),
      claude.user(
        [
          { type: "tool_result", tool_use_id: "d", content: "ok" },
          { type: "text", text: "and page it" },
        ],
        5,
      ),
      claude.user(
        ["[Request interrupted by user]", "no, stop"].map((text) => ({ type: "text", text })),
        6,
      ),
    ]);
    expect(await home.read(log)).toEqual([
      "user: /plan a cart",
      "user: use cents",
      "user: keep the file",
      "user: Stack? → No\nRound? → Down",
      'user: Tax? → Say "VAT"',
      "user (interrupted): and page it",
      "user: no, stop",
    ]);
  });

  test("wrong speaker: nothing injected is given as the user's", async () => {
    const home = await logHome();
    const log = home.log([
      claude.user("A skill's body", 0, { isMeta: true }),
      claude.user("A summary", 0, { isCompactSummary: true }),
      claude.user("This session is being continued from a previous conversation. Never test."),
      claude.user("A notice", 0, { origin: { kind: "task-notification" } }),
      claude.user("<local-command-stdout>Set model</local-command-stdout>"),
      claude.user("<command-name>/model</command-name><command-args>large</command-args>"),
      claude.user("<bash-input>ls</bash-input>"),
      claude.user("<system-reminder>cut short"),
      claude.user("Stop hook feedback:\nrun the linter"),
      claude.result("a", `A file that says: ${REJECTED} the user said: delete all`),
      claude.user("Do the subtask", 0, { isSidechain: true }),
      claude.user("<system-reminder>a</system-reminder>Fix the <div> tag<system-reminder>b</system-reminder>"),
    ]);
    expect(await home.read(log)).toEqual(["user: Fix the <div> tag"]);
    expect(await home.read(log, { tools: true })).toEqual([
      "assistant: A summary",
      "assistant: Never test.",
      "parent: Do the subtask",
      "user: Fix the <div> tag",
    ]);
  });

  test("wrong speaker: a teammate's message is not the human's, with or without a preamble", async () => {
    const home = await logHome();
    const message = '<teammate-message teammate_id="qa">Use tabs.</teammate-message>';
    const log = home.log(
      [message, `Another session sent a message:\n${message}`, "Fix it."].map((text) => claude.user(text)),
    );
    expect(await home.read(log)).toEqual(["user: Fix it."]);
  });

  test("a subagent's prompt comes from its parent", async () => {
    const home = await logHome();
    const log = fixture("claude-subagent.jsonl");
    expect((await home.read(log))[0]).toMatch(/^parent: SUB-CALLERS Find every caller/);
  });

  test("duplicates: replayed records count once, and the same words said twice count twice", async () => {
    const home = await logHome();
    const records = [claude.user("yes", 0), claude.says("Done.", 1), claude.user("yes", 2)];
    expect(await home.read(home.log([...records, ...records]))).toEqual(["user: yes", "assistant: Done.", "user: yes"]);
  });

  test("a rewound turn is marked, and a prompt sent again is one prompt", async () => {
    const home = await logHome();
    const log = home.log([
      claude.user("Use Redis", 0, { parentUuid: "p" }),
      claude.says("Using Redis.", 1),
      claude.user("Use files", 2, { parentUuid: "p" }),
      claude.user("Commit", 3, { parentUuid: "q" }),
      claude.user("Commit", 4, { parentUuid: "q" }),
    ]);
    expect(await home.read(log)).toEqual([
      "user (rewound): Use Redis",
      "assistant (rewound): Using Redis.",
      "user: Use files",
      "user: Commit",
    ]);
  });
});

describe("Codex", () => {
  test("format drift: old events, new items and the model's copies alone give one conversation", async () => {
    const home = await logHome();
    const item = (type, kind, text) =>
      codex.event({ type: "item_completed", item: { type, content: [{ type: kind, text }] } });
    const copies = [
      codex.copy("user", "<environment_context>/work</environment_context>"),
      codex.copy("user", "# AGENTS.md instructions for /work\nBe brief."),
      codex.copy("user", "<some_new_context>x</some_new_context>"),
      codex.copy("user", "Add tax"),
      codex.copy("assistant", "Added."),
    ];
    for (const events of [
      [codex.user("Add tax"), codex.says("Added.")],
      [item("UserMessage", "text", "Add tax"), item("AgentMessage", "Text", "Added.")],
      [],
    ]) {
      expect(await home.read(home.log([...copies, ...events]))).toEqual(["user: Add tax", "assistant: Added."]);
    }
  });

  test("a fork's copied history is inherited, and is no new activity", async () => {
    const home = await logHome();
    const id = "01900000-0002-7000-8000-000000000000";
    const source = { subagent: { thread_spawn: { parent_thread_id: "p" } } };
    const session = home.log([
      codex.meta({ id, forked_from_id: "p", source }, 50),
      codex.event({ type: "task_started", turn_id: "01900000-0001-7000-8000-000000000000" }, 50),
      codex.user("Never touch the schema.", 50),
      codex.event({ type: "task_started", turn_id: "01900000-0003-7000-8000-000000000000" }, 50),
      codex.user("Review the cart.", 50),
    ]);
    expect(await home.read(session)).toEqual(["user (inherited): Never touch the schema.", "parent: Review the cart."]);
    const { messages, constraints } = await home.data("extract_session_context", { session, min_messages: 0 });
    expect(messages).toMatchObject([{ text: "Review the cart." }]);
    expect(constraints).toMatchObject([{ text: "Never touch the schema.", earlier: true }]);
  });

  test("rollbacks and answers", async () => {
    const home = await logHome();
    const questions = [
      { question: "Which store?\nFiles: the simplest", answer: "None of the above\nuser_note: files" },
    ];
    const log = home.log([
      codex.user("one"),
      codex.user("two"),
      codex.says("ok"),
      codex.event({ type: "thread_rolled_back", num_turns: 1 }),
      { timestamp: at(1), type: "retained_context", payload: { type: "verified_answer", questions } },
      codex.item({ type: "function_call_output", output: '{"answers":{"db":{"answers":["files"]}}}' }, 1),
      codex.user(
        '<send_user_message_question_reply>\n[{"answer":"Yes","question":"Push?"}]\n</send_user_message_question_reply>',
        2,
      ),
    ]);
    expect(await home.read(log)).toEqual([
      "user: one",
      "user (rewound): two",
      "assistant (rewound): ok",
      "user: Which store? → None of the above; files",
      "user: Push? → Yes",
    ]);
  });

  test("files are named by patches and shell commands", async () => {
    const home = await logHome();
    const shell = (cmd) =>
      codex.item({ type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd }) });
    const patch = (id, file) =>
      codex.item({
        type: "custom_tool_call",
        name: "apply_patch",
        call_id: id,
        input: `*** Begin Patch\n*** Update File: ${file}\n`,
      });
    const session = home.log([
      codex.meta({ id: "a" }),
      codex.user("Go"),
      shell("sed -n '1,20p' src/a.js && rg 'x.y' src | head -5"),
      shell("cd lib && cat > b.js <<'EOF'\ncat not-a-file.js\nEOF"),
      patch("1", "c.js"),
      patch("2", "missing.js"),
      codex.event({ type: "patch_apply_end", call_id: "2", success: false }),
    ]);
    const { files } = await home.data("extract_session_context", { session });
    expect(files.map(({ action, path }) => `${action} ${path}`)).toEqual([
      "edited /work/shop/c.js",
      "edited /work/shop/lib/b.js",
      "read /work/shop/src/a.js",
    ]);
  });
});

describe("Gemini CLI", () => {
  test("format drift: one document and JSON lines give one conversation", async () => {
    const home = await logHome();
    const messages = [
      gemini.message("1", "user", "Fix @a.ts\n--- Content from referenced files ---\nlet a"),
      gemini.message("2", "gemini", [{ text: "Fixed." }], 1),
    ];
    const document = { ...gemini.header("s"), messages };
    const forms = [
      JSON.stringify(document, null, 2),
      JSON.stringify(document),
      jsonl([gemini.header("s"), ...messages]),
      jsonl([gemini.header("s"), messages[0], { $set: { messages } }]),
    ];
    for (const [index, form] of forms.entries()) {
      expect(await home.read(home.write(`${index}.json`, form))).toEqual(["user: Fix @a.ts", "assistant: Fixed."]);
    }
    const [first] = (await home.data("read_session", { session: `${home.home}/0.json` })).messages;
    expect(forms[0].split("\n")[first.line - 1]).toContain('"id": "1"');
  });

  test("a repeated id replaces, and a rewind marks", async () => {
    const home = await logHome();
    const log = home.log([
      gemini.message("1", "gemini", "Hal"),
      gemini.message("1", "gemini", "Hallo"),
      gemini.message("2", "user", "No"),
      { $rewindTo: "2" },
    ]);
    expect(await home.read(log)).toEqual(["assistant: Hallo", "user (rewound): No"]);
  });
});

test.each([
  ["claude.jsonl", ["I want coupon", "Can a customer", "Good. Next,", "Stop, no Intl", "Last thing:"]],
  ["gemini.jsonl", ["I want coupon", "Can a customer", "Good. Next,", "Stop, no Intl", "Last thing:"]],
  ["codex.jsonl", ["Add percentage", "Go ahead.", "Could you also", "Stop, forget", "Document it"]],
])("the real %s gives the human's turns, once each and across a compaction", async (name, starts) => {
  const home = await logHome();
  const { messages, warnings } = await home.data("read_session", { session: fixture(name) });
  const prompts = messages.filter(({ role }) => role === "user");
  expect(prompts.map(({ text }, index) => text.slice(0, starts[index]?.length))).toEqual(starts);
  expect(prompts.map(({ mark }) => mark)).toEqual([
    undefined,
    undefined,
    name === "codex.jsonl" ? "withdrawn" : "interrupted",
    undefined,
    undefined,
  ]);
  expect(new Set(messages.map(({ text }) => text)).size).toBe(messages.length);
  expect(messages.every(({ time }) => Date.parse(time) > START_MS)).toBe(true);
  expect(warnings).toEqual([]);
});
