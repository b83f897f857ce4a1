import fs from "node:fs";
import path from "node:path";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { execa } from "execa";
import { expect, test } from "vitest";
import { cli } from "../helpers/sandbox.js";
import { sandbox } from "../helpers/test-sandbox.js";
import { desk } from "./desk.js";

test("a waiting agent gets the answer that a person gives on the command line", async () => {
  const box = sandbox();
  const server = await box.connect();
  const waiting = server.tool("request_clarification", {
    agent_id: "importer",
    questions: [{ text: "Which database?", options: ["PostgreSQL", "SQLite"] }],
  });
  await expect.poll(async () => (await box.run(["questions"])).stdout).toContain("Options: PostgreSQL | SQLite");
  expect((await box.run(["answer", "importer", "PostgreSQL", "16"])).exitCode).toBe(0);
  expect((await waiting).text.replace(/req-\w+, by [\w ]+/, "ID, by WHO ")).toMatchInlineSnapshot(`
    "answered: ID, by WHO (the command line)
    \`\`\`
    Q1: Which database?
      Answer: PostgreSQL 16
    \`\`\`"
  `);
  expect(fs.readdirSync(box.env.WATCHMATE_CLARIFICATIONS_DIR).sort()).toEqual([".locks", "archive"]);
  expect(fs.statSync(box.env.WATCHMATE_CLARIFICATIONS_DIR).mode & 0o777).toBe(0o700);
});

test("the same question is the same request until its answer is collected", async () => {
  const { ask, answer, resume } = desk();
  const { request_id } = await ask("a", "Which?");
  expect((await ask("a", "Which?")).request_id).toBe(request_id);
  await answer(request_id, { Q1: "this" });
  expect(await ask("a", "Which?")).toMatchObject({ request_id, status: "answered" });
  const again = await ask("a", "Which?");
  expect(again.status).toBe("pending");
  expect(again.request_id).not.toBe(request_id);
  expect((await resume(request_id)).responses).toMatchObject([{ answer: "this" }]);
});

test("a second question joins the open request and displaces nothing", async () => {
  const { ask, answer } = desk();
  const { request_id } = await ask("a", { question_id: "Q1", text: "Which?" });
  await answer(request_id, { Q1: "this" }, { resume_signal: false });
  const joined = await ask("a", { question_id: "Q1", text: "When?" });
  expect(joined).toMatchObject({
    request_id,
    status: "pending",
    questions: [{ question_id: "Q1" }, { question_id: "Q2", text: "When?" }],
  });
  expect((await answer(request_id, { Q2: "now" })).responses).toMatchObject([{ answer: "this" }, { answer: "now" }]);
});

test("an uncollected answer survives a new question and does not answer it", async () => {
  const { ask, answer } = desk();
  const first = await ask("a", "Which?");
  await answer(first.request_id, { Q1: "this" });
  expect(await ask("a", "When?")).toMatchObject({ status: "pending", responses: [] });
  expect(await ask("a", "Which?")).toMatchObject({ request_id: first.request_id, responses: [{ answer: "this" }] });
});

test("parallel askers without an id each get their own request", async () => {
  const { ask } = desk();
  const requests = await Promise.all([1, 2, 3, 4].map(() => ask(undefined, "Which?")));
  expect(new Set(requests.map(({ request_id }) => request_id)).size).toBe(4);
});

test("of racing answers exactly one wins", async () => {
  const { ask, answer, resume } = desk();
  const { request_id } = await ask("a", "Which?");
  const results = await Promise.allSettled(["0", "1", "2", "3"].map((choice) => answer(request_id, { Q1: choice })));
  expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  expect((await resume(request_id)).responses[0].answer).toBe(
    String(results.findIndex(({ status }) => status === "fulfilled")),
  );
});

test("a wrong or incomplete answer is refused and names the questions", async () => {
  const { ask, answer } = desk();
  const { request_id } = await ask("a", [
    "Which?",
    "When?",
    { text: "Colour?", type: "optional", current_assumption: "blue" },
  ]);
  await expect(answer(request_id, { Q9: "x" })).rejects.toMatchObject({
    code: "unknown_question",
    next: expect.stringContaining('Q2 ("When?")'),
  });
  await expect(answer(request_id, { Q1: "x" })).rejects.toThrow("no answer to Q2");
  await expect(answer("req-none", { Q1: "x" })).rejects.toMatchObject({ next: expect.stringContaining(request_id) });
  expect((await answer(request_id, { Q1: "x", Q2: "y" })).responses[2]).toEqual({
    question_id: "Q3",
    answer: "blue",
    assumed: true,
  });
});

test("expiry gives the assumption back, marked; a withdrawn question takes no answer", async () => {
  const { ask, answer, resume } = desk();
  const expired = await ask(
    "a",
    { text: "Which?", current_assumption: "this" },
    { expires_in_seconds: 0.1, wait_seconds: 30 },
  );
  expect(expired).toMatchObject({ status: "expired", responses: [{ answer: "this", assumed: true }] });
  const { request_id } = await ask("a", "When?");
  expect((await resume(request_id, { withdraw: true })).status).toBe("cancelled");
  await expect(answer(request_id, { Q1: "now" })).rejects.toThrow("was withdrawn");
});

test("a cancelled call leaves the question open, and any later result announces its answer", async () => {
  const { box, answer, list } = desk();
  const [server, other] = await Promise.all([box.connect(), box.connect()]);
  const controller = new AbortController();
  const waiting = server.tool(
    "request_clarification",
    { questions: [{ text: "Which?" }] },
    { signal: controller.signal },
  );
  await expect.poll(async () => (await list()).requests).toHaveLength(1);
  controller.abort();
  await expect(waiting).rejects.toThrow();
  await server.client.ping();
  const [{ request_id }] = (await list()).requests;
  await answer(request_id, { Q1: "this" });
  expect((await server.tool("list_clarifications")).text).toMatch(new RegExp(`An answer has arrived.*${request_id}`));
  expect((await other.tool("list_clarifications")).text).not.toContain("An answer has arrived");
  expect((await server.tool("request_clarification", { request_id })).text).not.toContain("An answer has arrived");
});

test("listing waits for a question that its cursor does not cover", async () => {
  const { ask, list } = desk();
  await ask("a", "Which?", { work_continues: true, wait_seconds: 600 });
  const waiting = list({ cursor: (await list()).cursor, wait_seconds: 50 });
  await ask("b", "When?");
  expect((await waiting).requests.map(({ agent_id }) => agent_id)).toEqual(["a", "b"]);
});

test("the owner's command runs once for each new question, and its failure is told", async () => {
  const { box, ask } = desk();
  box.writeConfig(`clarifications: {on_question: [sh, -c, 'echo "$0" >> notices']}`);
  await ask("a", "Which; $(true)?");
  await ask("a", "Which; $(true)?");
  await expect.poll(() => fs.readFileSync(path.join(box.home, "notices"), "utf8")).toBe("a asks: Which; $(true)?\n");
  box.writeConfig("clarifications: {on_question: [no-such-program]}");
  expect((await ask("b", "When?")).note).toContain("not installed");
});

test("a form is shown only when the owner opts in, and a decline leaves the question pending", async () => {
  const box = sandbox();
  const server = await box.connect({ capabilities: { elicitation: { form: {} } } });
  const replies = [{ action: "decline" }, { action: "accept", content: { Q1: "this" } }];
  server.client.setRequestHandler(ElicitRequestSchema, () => replies.shift());
  const ask = async (wait_seconds) =>
    (await server.tool("request_clarification", { agent_id: "a", questions: [{ text: "Which?" }], wait_seconds })).text;
  expect(await ask(0.2)).toMatch(/^pending/);
  expect(replies).toHaveLength(2);
  box.writeConfig("clarifications: {elicit: true}");
  expect(await ask(1)).toMatch(/^pending/);
  expect(await ask(50)).toContain("Answer: this");
  expect(replies).toHaveLength(0);
});

test("a form outlives its call, is shown once, and its late answer outranks an agent's", async () => {
  const box = sandbox();
  box.writeConfig("clarifications: {elicit: true}");
  const server = await box.connect({ capabilities: { elicitation: { form: {} } } });
  const forms = [];
  server.client.setRequestHandler(
    ElicitRequestSchema,
    (_, { signal }) => new Promise((fill) => forms.push({ fill, signal })),
  );
  const ask = async (text) =>
    (await server.tool("request_clarification", { agent_id: "a", questions: [{ text }], wait_seconds: 0.1 })).text;
  const answer = (text, more) =>
    server.tool("answer_clarification", { request_id: "a", responses: [{ answer: text }], ...more });
  expect([await ask("Which?"), await ask("Which?")]).toEqual([
    expect.stringMatching(/^pending/),
    expect.stringMatching(/^pending/),
  ]);
  expect(forms).toHaveLength(1);
  await answer("the agent's choice");
  forms[0].fill({ action: "accept", content: { Q1: "late" } });
  await expect
    .poll(async () => (await server.tool("list_clarifications", { status: "all" })).text)
    .toContain("Answer: late");
  expect((await answer("no", { replace: true })).text).toContain("an agent cannot replace");
  expect(await ask("Which?")).toMatch(/by a person \(the user, in a form\).*Answer: late/s);

  await ask("When?");
  await answer("now");
  expect(await ask("When?")).toContain("by an agent (test)");
  await expect.poll(() => forms[1].signal.aborted).toBe(true);
});

test("an answer can be corrected until it is collected, also after its asker has moved on", async () => {
  const { ask, answer, resume } = desk();
  const { request_id } = await ask("a", [
    "Which?",
    "When?",
    { text: "Why?", type: "optional", current_assumption: "so" },
  ]);
  await answer(request_id, { Q1: "this", Q2: "now" });
  await expect(answer(request_id, { Q1: "that" })).rejects.toMatchObject({
    next: expect.stringContaining("replace: true"),
  });
  await ask("a", "Next?");
  await answer(request_id, { Q1: "that" }, { replace: true });
  expect((await resume(request_id)).responses).toEqual([
    { question_id: "Q1", answer: "that" },
    { question_id: "Q2", answer: "now" },
    { question_id: "Q3", answer: "so", assumed: true },
  ]);
  await expect(answer(request_id, { Q1: "other" }, { replace: true })).rejects.toThrow("and collected");
});

test("an answer from an agent's shell is an agent's, whatever it calls itself", async () => {
  const { box, ask, resume } = desk();
  const { request_id } = await ask("a", "Which?");
  const args = JSON.stringify([cli, "answer", "a", "this", "--answered-by", "the user"]);
  const agent = box.write("agent/claude", `require("child_process").execFileSync(process.execPath, ${args})`);
  await execa(process.execPath, [agent], { env: box.env, extendEnv: false });
  expect(await resume(request_id)).toMatchObject({ answered_by: "the user", answerer: "agent" });
});

test("a long question or answer pushes out no other, and the result says how to get it whole", async () => {
  const { box, ask, answer } = desk();
  const long = "column x int,\n".repeat(1200);
  const { request_id } = await ask("a", [{ text: "Schema?", context: long }, "Drop the table?"]);
  await ask("b", "Which port?");
  const { tool } = await box.connect();
  expect((await tool("list_clarifications")).text).toMatch(/Drop the table\?.*was cut.*Which port\?.*Answer: answer_/s);
  await answer(request_id, { Q1: `${long}END`, Q2: "never" });
  const { text } = await tool("request_clarification", { request_id });
  expect(text.length).toBeLessThanOrEqual(12_000);
  expect(text).toContain("Answer: never");
  const again = JSON.parse(/In full: request_clarification (.*)/.exec(text)[1]);
  expect((await tool("request_clarification", again)).text).toContain(`${long}END`);
});

test("pruning keeps or removes a pair whole", async () => {
  const { ask, answer, resume, put } = desk();
  const { request_id } = await ask("a", { text: "Drop?", current_assumption: "drop it" });
  await answer(request_id, { Q1: "keep" });
  await ask("a", "Next?");
  for (let index = 0; index < 1999; index++) put(`uncollected/x${index}.response.yaml`, "");
  const folder = path.dirname(put("uncollected/.mark", ""));
  await ask("b", "Which?");
  expect(fs.readdirSync(folder).filter((name) => name.startsWith("req-"))).toEqual([]);
  put(
    `uncollected/${request_id}.needed.yaml`,
    "status: answered\nquestions: [{text: Drop?, current_assumption: drop it}]\n",
  );
  await expect(resume(request_id)).rejects.toMatchObject({ code: "not_found" });
});

test("on a full disk the asker still gets an answer that is there", async () => {
  const { box, ask, answer } = desk();
  const { request_id } = await ask("a", "Which?");
  await answer(request_id, { Q1: "this" });
  const command = ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, cli, "ask", "--request-id", request_id];
  expect((await execa("sh", command, { env: box.env, extendEnv: false })).stdout).toMatch(
    /stays uncollected.*Answer: this/s,
  );
});

test("a new server of the same session announces the answer, and reads no other asker's response", async () => {
  const { box, answer, put } = desk();
  const [first, second] = await Promise.all([1, 2].map(() => box.connect({ name: "codex-mcp-client" })));
  const meta = { threadId: "01a2abb2-f4b3-7703-867e-c8561570332c" };
  await first.tool("request_clarification", { agent_id: "a", questions: "Which?", work_continues: true }, { meta });
  await answer("a", { Q1: "this" });
  // Reading this pair would throw, and the notice would be lost.
  put("other.needed.yaml", "questions: [");
  put("other.response.yaml", "responses: [");
  expect((await second.tool("list_sessions", {}, { meta })).text).toContain("An answer has arrived");
  const stranger = { meta: { threadId: "01a2abb2-0000-7703-867e-c8561570332c" } };
  expect((await second.tool("list_sessions", {}, stranger)).text).not.toContain("An answer has arrived");
});

test("a worker that asks as its hand-off says is listed first for its parent, with its project and task", async () => {
  const { box, ask } = desk();
  await ask("stranger", "When?");
  const [parent, restarted, worker] = await Promise.all([1, 2, 3].map(() => box.connect({ name: "codex-mcp-client" })));
  const meta = { threadId: "01a2abb2-f4b3-7703-867e-c8561570332c" };
  const record = {
    type: "user",
    uuid: "u",
    sessionId: "s",
    timestamp: new Date(),
    message: { role: "user", content: "Hi." },
  };
  const session = box.write("s.jsonl", `${JSON.stringify(record)}\n`);
  const { text } = await parent.tool("extract_session_context", { session, task: "Write the receipt tests" }, { meta });
  const call = JSON.parse(/`(\{"agent_id".*?)`/.exec(text)[1]);
  expect(call).toMatchObject({ agent_id: expect.stringMatching(/^write-receipt-\w{6}$/), parent: meta.threadId });
  await worker.tool("request_clarification", { ...call, questions: "Which?", work_continues: true });
  const listed = (await restarted.tool("list_clarifications", {}, { meta })).text;
  expect(listed).toMatch(
    /from write-receipt-\w+ \(your worker, pending.*Task: Write the receipt tests.*from stranger \(pending/s,
  );
  expect(listed).toContain(`project ${box.home}`);
  expect((await worker.tool("list_clarifications")).text).toMatch(/from stranger.*from write-receipt-\w+ \(pending/s);
});
