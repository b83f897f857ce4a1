import { expect, test } from "vitest";
import { plainText } from "../../../src/agents/kit/rows.js";
import { driversFor, programOf, readPane } from "../../../src/panes/reading/index.js";
import { screen } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";

const RULE = "─".repeat(80);
const made = (agent, ...rows) => ({
  version: 1,
  cols: 80,
  rows: 24,
  command: agent,
  processes: [[agent]],
  title: "",
  screen: rows.join("\n"),
});
const dialogOf = async (snapshot) => readPane(snapshot, await driversFor(programOf(snapshot))).reading.dialog;
const codexMenu = (heading, ...labels) =>
  made(
    "codex",
    `  ${heading}`,
    "",
    ...labels.map((label, at) => `${at ? " " : "›"} ${at + 1}. ${label}`),
    "",
    "  enter select · esc back",
  );

test.each([
  ["Stop and wait for limit to reset", screen("claude/limit-menu-80x24")],
  ["Stop", screen("gemini/limit-menu-80x24")],
  [
    "Keep current model",
    codexMenu(
      "Approaching rate limits",
      "Switch to mini",
      "Keep current model",
      "Keep current model (never show again)",
    ),
  ],
])("a limit's menu is closed by %s", async (wait, snapshot) => {
  expect((await dialogOf(snapshot)).limitMenu).toEqual({ wait });
  expect(verdictOf(snapshot).dialog.options).toContainEqual(expect.objectContaining({ label: wait, effect: "other" }));
});

test("no other menu is a limit's", async () => {
  const dialog = await dialogOf(codexMenu("Update available", "Upgrade now", "Not now"));
  expect(dialog.kind).toBe("menu");
  expect(dialog.limitMenu).toBeUndefined();
});

test("Claude Code's own wait has a time, and is over once it is cancelled", () => {
  const limit = { state: "error", kind: "rate_limit", resets_at_time: "2026-12-31T09:57:00.000Z" };
  const waiting = screen("claude/limit-waits-80x24");
  expect(verdictOf(waiting)).toMatchObject({ ...limit, resolves_itself: true });
  const footerOnly = plainText(waiting.screen).replace(/^∷.*/m, "");
  expect(verdictOf({ ...waiting, screen: footerOnly })).toMatchObject({ ...limit, resolves_itself: true });
  expect(verdictOf(screen("claude/limit-wait-cancelled-80x24"))).toMatchObject({
    ...limit,
    resolves_itself: undefined,
  });
});

test("a countdown ends counted from the look, and not from the error", () => {
  const retrying = made("claude", "✻ API error · retrying in 2s · attempt 3/10", "", RULE, "❯", RULE);
  const log = { running: true, pending: [], updated_ms: Date.parse("2026-12-25T05:00:00Z") };
  expect(verdictOf({ ...retrying, log })).toMatchObject({
    resolves_itself: true,
    resets_at_time: "2026-12-25T06:00:02.000Z",
  });
});

test.each([
  made(
    "qwen",
    "  ✕ Quota exhausted: it will reset at 12-25 08:00:00 UTC.",
    "",
    RULE,
    ">   Type your message or @path",
    RULE,
  ),
  made(
    "cline",
    ` * ╭${"─".repeat(40)}╮`,
    "   │ Daily free model limit reached │",
    "   │ Try again in 2h or select another. │",
    `   ╰${"─".repeat(40)}╯`,
    "",
    RULE,
    "❯ Ask anything...",
    RULE,
  ),
])("$command's limit", (snapshot) => {
  expect(verdictOf(snapshot)).toMatchObject({ kind: "rate_limit", resets_at_time: "2026-12-25T08:00:00.000Z" });
});

test("the log gives the status that the screen leaves out", () => {
  const failed = made("pi", " Error: Something broke.", "", RULE, "", RULE, "~/shop", "1.0%/128k (auto)");
  const log = { running: false, ended: "failed", pending: [], error: "Something broke. (HTTP 503)", updated_ms: 0 };
  expect(verdictOf(failed)).toMatchObject({ state: "error", transient: undefined });
  expect(verdictOf({ ...failed, log })).toMatchObject({ state: "error", transient: true });
});
