import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { IN_DEPTH, stage } from "./stage.js";

/** A real agent in a pane, and the calls that a supervisor would make on it. */
async function supervised(agent, options) {
  const live = await stage({ register: false });
  const pane = await live.start(agent, options);
  const check = () => live.call("check_pane", { pane });
  const nudge = (args) => live.call("nudge_pane", { pane, ...args });
  const next = async () => (await live.call("watch_panes", { panes: [pane], wait_seconds: 60 })).events[0]?.verdict;
  expect(await next()).toMatchObject({ agent, state: "idle" });

  /** Submits a prompt on which the model takes these steps, and returns the verdict when the agent stops. */
  const run = async (cue, ...steps) => {
    live.model.script(cue, ...steps);
    expect(await nudge({ text: cue })).toMatchObject({ outcome: "submitted" });
    return next();
  };
  const answer = async ({ dialog }, args) => {
    expect(await nudge({ dialog_id: dialog.id, ...args })).toMatchObject({ outcome: "answered" });
    return next();
  };
  const lastResult = () => live.model.requests.at(-1).results.at(-1);
  return { live, pane, check, nudge, next, run, answer, lastResult };
}

const choices = (labels) => labels.map((label) => ({ label, description: `Choose ${label}` }));
const DATABASE = { question: "Which database?", header: "Database", options: choices(["Postgres", "SQLite"]) };
const PAYMENTS = {
  question: "Which payments?",
  header: "Payments",
  options: choices(["Cards", "PayPal", "Invoice", "Cash"]),
};
const TWO_PAGES = {
  claude: {
    tool: "AskUserQuestion",
    args: {
      questions: [
        { ...DATABASE, multiSelect: false },
        { ...PAYMENTS, multiSelect: true },
      ],
    },
  },
  opencode: { tool: "question", args: { questions: [DATABASE, { ...PAYMENTS, multiple: true }] } },
  gemini: {
    tool: "ask_user",
    args: {
      questions: [
        { ...DATABASE, type: "choice" },
        { ...PAYMENTS, type: "choice", multiSelect: true },
      ],
    },
  },
};

describe.each(IN_DEPTH)("%s", (agent) => {
  test("approves once, denies, grants always only when the owner allows it, and runs a command", async () => {
    const { live, nudge, next, run, answer } = await supervised(agent, { cols: 80, rows: 24 });
    const file = (name) => path.join(live.project, name);

    const first = await run("Make the first file", { shell: "touch approved" });
    expect(first).toMatchObject({ kind: "permission", dialog: { subject: "touch approved", truncated: false } });
    await expect(nudge({ text: "please continue" })).rejects.toThrow("Refused");
    expect(fs.existsSync(file("approved"))).toBe(false);
    expect(await answer(first, { option: "allow_once" })).toMatchObject({ state: "idle" });
    expect(fs.existsSync(file("approved"))).toBe(true);

    const second = await run("Make the second file", { shell: "touch denied" });
    expect(await answer(second, { option: "deny" })).toMatchObject({ state: "idle" });
    expect(fs.existsSync(file("denied"))).toBe(false);

    const third = await run("Make the third file", { shell: "touch granted" });
    const option = third.dialog.options.find(({ effect }) => effect === "allow_always").label;
    await expect(nudge({ option, dialog_id: third.dialog.id })).rejects.toThrow("policy.allow_always");
    live.writeConfig("policy: { allow_always: true }");
    expect(await answer(third, { option })).toMatchObject({ state: "idle" });
    expect(fs.existsSync(file("granted"))).toBe(true);

    await nudge({ command: agent === "opencode" ? "/models" : "/model" });
    const menu = await next();
    expect(menu).toMatchObject({ kind: "menu", dialog: { subject: expect.stringMatching(/^Select model/i) } });
    expect(await answer(menu, { option: "dismiss" })).toMatchObject({ state: "idle" });
  });

  test("answers questions by label, in its own words, and over several pages", async () => {
    const { check, nudge, run, answer, lastResult } = await supervised(agent);
    // Codex asks only in Plan mode. In Gemini CLI, /plan has a subcommand that must not be run in its place.
    if (agent === "codex" || agent === "gemini") {
      await nudge({ command: "/plan" });
      await expect.poll(check).toMatchObject({ state: "idle", mode: "plan" });
    }
    const question = { question: "Which database?", options: ["Postgres", "SQLite"] };
    const first = await run("Ask me once", question);
    expect(first).toMatchObject({ kind: "question", dialog: { subject: "Which database?" } });
    expect(await answer(first, { option: "sqlite" })).toMatchObject({ state: "idle" });
    expect(lastResult()).toContain("SQLite");

    expect(await answer(await run("Ask me twice", question), { answer: "2 of DuckDB" })).toMatchObject({
      state: "idle",
    });
    expect(lastResult()).toContain("2 of DuckDB");

    // Codex has no multi-select question.
    if (!TWO_PAGES[agent]) return;
    const payments = await answer(await run("Interview me", TWO_PAGES[agent]), { option: "Postgres" });
    expect(payments.dialog).toMatchObject({ subject: "Which payments?", multi_select: true });
    const review = await answer(payments, { options: ["Cards", "Cash"], answer: "Barter" });
    expect(await answer(review, { option: "Submit answers" })).toMatchObject({ state: "idle" });
    for (const word of ["Postgres", "Cards", "Cash", "Barter"]) expect(lastResult()).toContain(word);
    expect(lastResult()).not.toContain("PayPal");
  });

  test("submits awkward text intact, queues during a turn, and waits for the turn's end", async () => {
    const { live, pane, check, nudge, next } = await supervised(agent);
    const heard = () => live.model.requests.at(-1)?.prompts.join("\n") ?? "";
    const long = Array.from({ length: 1000 }, (_, line) => `line ${line} of a text that is fifty kilobytes long`).join(
      "\n",
    );
    for (const text of [
      "-R is a flag\nsecond é line\n\nends with;",
      "two lines,\nthe last ends in \\",
      "look at @src/ca",
      "word ".repeat(120).trim(),
      long,
    ]) {
      expect(await nudge({ text })).toMatchObject({ outcome: "submitted" });
      expect(await next()).toMatchObject({ state: "idle" });
      expect(heard()).toContain(text);
    }

    let release;
    let held;
    live.model.script("Take your time", (request) => {
      held = request;
      return new Promise((resolve) => {
        release = () => resolve({ text: "The slow answer." });
      });
    });
    live.model.script("also check VAT", { text: "VAT is checked." });
    await nudge({ text: "Take your time" });
    await expect.poll(() => held).toBeDefined();
    expect(await nudge({ text: "also check VAT" })).toMatchObject({ outcome: "queued" });
    expect(await live.call("watch_panes", { panes: [pane], wait_seconds: 2 })).toMatchObject({ status: "timeout" });
    expect(await check()).toMatchObject({ state: "working" });
    expect(held.aborted).toBe(false);
    release();
    expect(await next()).toMatchObject({ state: "idle" });
    expect(await live.screen(pane)).toContain("VAT is checked.");
  });
});
