import { expect, test } from "vitest";
import { desk } from "../clarifications/desk.js";
import { cli } from "../helpers/sandbox.js";

test("in a terminal, a digit, the arrows or the person's own words answer, and --replace corrects", async () => {
  const { box, ask, resume } = desk();
  const options = ["PostgreSQL", "SQLite"];
  const { request_id } = await ask("importer", [
    { text: "Which database?", options },
    { text: "Which for tests?", options },
    { text: "How many copies?", options: ["2", "5"] },
    { text: "Which cache?", options },
    "Which port?",
  ]);
  const start = (...args) =>
    box.tmux("new-session", "-d", "-x", "100", "-y", "60", "-P", "-F", "#{pane_id}", "node", cli, ...args);
  const pane = await start("answer");
  for (const [prompt, ...keys] of [
    ["Which database? (type", "2"],
    ["Which for tests? (type", "Down"],
    ["How many copies? (type", "2"],
    ["Which cache? (type", "2 of Redis"],
    ["empty to skip", "5432"],
  ]) {
    await expect.poll(() => box.tmux("capture-pane", "-p", "-t", pane)).toContain(prompt);
    await box.tmux("send-keys", "-t", pane, ...keys, "Enter");
  }
  const stored = async () => (await box.call("list_clarifications", { status: "answered" })).requests[0];
  await expect.poll(stored).toMatchObject({ answerer: "person" });
  await start("answer", "importer", "Q5=6432", "--replace");
  await expect.poll(async () => (await stored()).responses[4].answer).toBe("6432");
  expect((await resume(request_id)).responses.map(({ answer }) => answer)).toEqual([
    "SQLite",
    "SQLite",
    "5",
    "2 of Redis",
    "6432",
  ]);
});

test("a person is shown the short commands", async () => {
  const { box, ask } = desk();
  const { request_id } = await ask("a", ["Which?", "When?"]);
  expect((await box.run(["questions"])).stdout).toContain(
    `Answer: watchmate answer ${request_id} 'Q1=…' 'Q2=…'\nWait for a new one: watchmate questions --watch`,
  );
  await box.run(["answer", "a", "this", "now"]);
  expect((await box.run(["answer", "a", "Q1=that"])).stderr).toContain("answer again with --replace");
});

test("answers in words must fit the questions", async () => {
  const { box, ask, resume } = desk();
  const { request_id } = await ask("a", ["Which?", "When?"]);
  expect(await box.run(["answer", "a", "this", "one", "now"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Q1='…' Q2='…'"),
  });
  expect(await box.run(["answer"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("no terminal") });
  await box.run(["answer", request_id, "Q2=x=1", "Q1=this one"]);
  expect((await resume(request_id)).responses).toMatchObject([{ answer: "this one" }, { answer: "x=1" }]);
});

test("questions --watch prints each new question once, without its control sequences, and ends quietly", async () => {
  const { box, ask } = desk();
  const watcher = box.run(["questions", "--watch"]);
  let printed = "";
  watcher.stdout.on("data", (chunk) => {
    printed += chunk;
  });
  await ask("a", "Which\x1b]0;title\x07?");
  await expect.poll(() => printed).toContain("Q1: Which?");
  await ask("b", "When?");
  await expect.poll(() => printed).toContain("When?");
  watcher.kill("SIGINT");
  expect(await watcher).toMatchObject({ exitCode: 130, stderr: "Watching for questions. Ctrl-C ends it." });
  expect(printed.match(/Which/g)).toHaveLength(1);
});
