import { expect, test } from "vitest";
import { desk } from "../clarifications/desk.js";
import { cli } from "../helpers/sandbox.js";

test("in a terminal, answer walks through the open questions", async () => {
  const { box, ask, resume } = desk();
  const { request_id } = await ask("importer", [
    { text: "Which database?", options: ["PostgreSQL", "SQLite"] },
    "Which port?",
  ]);
  const pane = await box.tmux(
    "new-session",
    "-d",
    "-x",
    "100",
    "-y",
    "40",
    "-P",
    "-F",
    "#{pane_id}",
    "node",
    cli,
    "answer",
  );
  const screen = () => box.tmux("capture-pane", "-p", "-t", pane);
  await expect.poll(screen).toContain("Type another answer");
  await box.tmux("send-keys", "-t", pane, "Down", "Enter");
  await expect.poll(screen).toContain("empty to skip");
  await box.tmux("send-keys", "-t", pane, "5432", "Enter");
  expect((await resume(request_id, { wait_seconds: 30 })).responses).toMatchObject([
    { answer: "SQLite" },
    { answer: "5432" },
  ]);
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
