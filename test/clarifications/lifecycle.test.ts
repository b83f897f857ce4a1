import fs from "node:fs";
import path from "node:path";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "vitest";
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
  expect((await waiting).text.replace(/req-\w+/, "ID")).toMatchInlineSnapshot(`
    "answered: ID, by the command line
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
