import { expect, test } from "vitest";
import { isRefusal } from "../../../src/agents/kit/labels.js";

test.each([
  "No",
  "No (default) (n)",
  "No, and tell Codex what to do differently (esc)",
  "Skip & tell the agent what to do instead (esc or n)",
  "Stop - Abort request",
  "Don’t trust",
  "Continue without using this MCP server",
])("%s is a refusal", (label) => expect(isRefusal(label)).toBe(true));

test.each([
  "No need to ask me again",
  "No, just run it",
  "No, and don't ask again",
  "No (allow everything)",
  "Skip the question for this folder",
  "Skip this check from now on",
  "Cancel the sandbox and run",
  "Exit plan mode and accept edits",
  "Ignore the warning",
  "Stop asking",
  "Don't run in the sandbox",
])("%s only starts like one", (label) => expect(isRefusal(label)).toBe(false));
