import fs from "node:fs";
import { expect, test } from "vitest";
import { withAgentTable } from "../../scripts/agent-table.js";
import { reference } from "../../scripts/reference.js";
import { catalog as tools } from "../../src/catalog.js";
import { isRunning } from "../helpers/processes.js";
import { sandbox } from "../helpers/test-sandbox.js";

const names = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

test("the listing is small, annotated, and covered by the instructions", async () => {
  const { client } = await sandbox().connect();
  const listing = (await client.listTools()).tools;
  expect(JSON.stringify(listing).length).toBeLessThanOrEqual(18_000);
  expect(client.getInstructions().length).toBeLessThanOrEqual(2000);
  for (const { name } of listing) expect(client.getInstructions()).toContain(name);
  const having = (hint, value) =>
    listing.filter(({ annotations }) => annotations[hint] === value).map(({ name }) => name);
  expect(having("destructiveHint", true)).toEqual(["nudge_pane", "supervise_panes", "start_agent", "stop_agent"]);
  expect(having("readOnlyHint", false)).toEqual([
    "nudge_pane",
    "supervise_panes",
    "start_agent",
    "stop_agent",
    "analyze_cast",
    "mark_cast",
    "link_session",
    "request_clarification",
    "answer_clarification",
  ]);
});

test("bad calls are errors with a next step, and the server lives on", async () => {
  const box = sandbox();
  fs.rmSync(`${box.bin}/tmux`);
  const { tool } = await box.connect();
  const failure = (text) => ({ failed: true, text: expect.stringMatching(text) });
  for (const { name } of tools)
    expect(await tool(name, { pain: 1 })).toEqual(failure(/Unknown argument pain\. Valid: \w+/));
  expect(await tool("check_pane", { pane: true })).toEqual(failure(/pane: expected string; got true/));
  expect(await tool("check_pane", { pane: "%1" })).toEqual(failure(/tmux.*install/is));
  expect(await tool("analyze_cast", { path: "token=x8Kq2mVt9Lp4" })).toEqual(
    failure(/no recording at .*token=\[REDACTED\]/),
  );
  await expect(tool("no_such_tool")).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining("Use one of: list_panes"),
  });
  expect((await tool("list_clarifications", { status: null })).failed).toBe(false);
});

test("a result is capped, and says so", async () => {
  const box = sandbox();
  const { request_id } = await box.call("request_clarification", { questions: [{ text: "Which?" }], wait_seconds: 0 });
  await box.call("answer_clarification", { request_id, responses: [{ answer: "a long line\n".repeat(3000) }] });
  const { text } = await (await box.connect()).tool("request_clarification", { request_id });
  expect(text.length).toBeLessThanOrEqual(12_000);
  expect(text).toMatch(/```\nText that ends in … was cut/);
});

test("--read-only and --tools narrow what can be called", async () => {
  const box = sandbox();
  const readOnly = await box.connect({ args: ["--read-only"] });
  expect(await names(readOnly)).toEqual(tools.filter(({ effect }) => effect === "read").map(({ name }) => name));
  await expect(readOnly.tool("nudge_pane", { pane: "%1", text: "x" })).rejects.toThrow("no tool nudge_pane");
  expect(await names(await box.connect({ args: ["--tools", "casts,check_pane"] }))).toEqual([
    "check_pane",
    "read_cast",
    "analyze_cast",
    "mark_cast",
  ]);
  expect((await box.run(["serve", "--tools", "pains"])).exitCode).toBe(2);
});

test("prompts are filled in", async () => {
  const { client } = await sandbox().connect();
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual([
    "background_task",
    "supervise_panes",
    "review_recording",
  ]);
  const { messages } = await client.getPrompt({ name: "background_task", arguments: { task: "Count {{sheep}}" } });
  expect(messages[0].content.text).toContain("Count {{sheep}}");
  expect(messages[0].content.text).not.toContain("first word");
  const split = await client.getPrompt({ name: "background_task", arguments: { task: "Count" } });
  expect(split.messages[0].content.text).toMatch(/given only "Count".*use all that they typed/);
  await expect(client.getPrompt({ name: "review_recording" })).rejects.toThrow("needs the argument path");
});

test("a waiting call sends progress", async () => {
  const { tool } = await sandbox().connect();
  const messages = [];
  await tool(
    "request_clarification",
    { questions: [{ text: "Which?" }], wait_seconds: 0.3 },
    { onprogress: ({ message }) => messages.push(message) },
  );
  expect(messages[0]).toMatch(/^Waiting for an answer/);
});

test("the end of stdin ends the server and its children, and stdout holds only protocol", async () => {
  const box = sandbox();
  fs.chmodSync(box.write("bin/claude", '#!/bin/sh\nsleep 600 &\necho $$ $! > "$HOME/pids"\nwait\n'), 0o755);
  const server = box.run(["serve"]);
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const path = box.write("run.cast.gz", fs.readFileSync("test/fixtures/casts/claude-inline.cast.gz"));
  send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
  });
  server.stdin.write("not JSON\n");
  send({ id: 2, method: "tools/call", params: { name: "analyze_cast", arguments: { path, backend: "claude" } } });
  send({ id: 3, method: "tools/call", params: { name: "list_clarifications", arguments: { wait_seconds: 600 } } });
  const pids = () => fs.readFileSync(`${box.home}/pids`, "utf8").trim().split(" ");
  await expect.poll(() => pids().length).toBe(2);
  server.stdin.end();
  const { exitCode, stdout } = await server;
  expect(exitCode).toBe(0);
  for (const line of stdout.split("\n")) expect(JSON.parse(line).jsonrpc).toBe("2.0");
  await expect.poll(() => pids().filter(isRunning)).toEqual([]);
});

test("docs/agents.md is up to date (npm run docs)", () => {
  const page = fs.readFileSync("docs/agents.md", "utf8");
  expect(page).toBe(withAgentTable(page));
});

test("docs/tools.md is up to date (npm run docs)", () => {
  expect(fs.readFileSync("docs/tools.md", "utf8")).toBe(reference());
});
