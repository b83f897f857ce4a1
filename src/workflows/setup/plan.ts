import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Agent, Registration } from "../../agents/agent.js";
import type { Context } from "../../core/context.js";
import { findProgram } from "../../system/programs.js";
import { WatchmateError } from "../../text/errors.js";
import { printable, shellQuote } from "../../text/format.js";
import { redactedLine } from "../../text/redact.js";
import {
  deleteRegistration,
  readRegistration,
  SERVER_NAME,
  serverCommand,
  updateRegistration,
} from "./registration.js";

const AGENT_TIMEOUT_MS = 60_000;

export interface Step {
  outcome: "added" | "updated" | "removed" | "unchanged" | "not_installed" | "failed";
  detail: string;
  apply?: () => Promise<void>;
}

/** What it takes to register watchmate with one agent, or to take it out. Nothing changes until `apply` is called. */
export async function planSetup(
  agent: Agent & { registration: Registration },
  remove: boolean,
  context: Context,
): Promise<Step> {
  const program = findProgram(agent.program, context.env);
  if (!program) return { outcome: "not_installed", detail: "" };
  const throughAgent = (outcome: Step["outcome"], args: readonly string[]): Step => ({
    outcome,
    detail: [agent.program, ...args].map(shellQuote).join(" "),
    apply: () => runAgent(program, args, context),
  });
  const { registration } = agent;
  const existing = await readRegistration(registration, context);
  if (remove) {
    if (!existing) return { outcome: "unchanged", detail: "not registered" };
    if (registration.removeArguments) return throughAgent("removed", registration.removeArguments(SERVER_NAME));
    return { outcome: "removed", detail: existing.file, apply: () => deleteRegistration(registration, existing) };
  }
  const command = await serverCommand(context, existing);
  if (!existing) {
    if (registration.addArguments) return throughAgent("added", registration.addArguments(SERVER_NAME, command));
    const files = registration.files(context);
    const file = files.find((each) => fs.existsSync(each)) ?? files[0] ?? "";
    const detail = `${file}: ${command.map(shellQuote).join(" ")}`;
    return { outcome: "added", detail, apply: () => updateRegistration(registration, { file }, command) };
  }
  if (isDeepStrictEqual(existing.command, command)) return { outcome: "unchanged", detail: existing.file };
  return {
    outcome: "updated",
    detail: `${existing.file}: ${command.map(shellQuote).join(" ")}`,
    apply: () => updateRegistration(registration, existing, command),
  };
}

async function runAgent(program: string, args: readonly string[], context: Context): Promise<void> {
  const { exitCode, stdout, stderr, timedOut } = await context.run(program, args, {
    timeoutMs: AGENT_TIMEOUT_MS,
    killTree: true,
  });
  if (exitCode === 0) return;
  const said = timedOut ? "it did not finish" : redactedLine(printable(stderr || stdout), 300);
  throw new WatchmateError(
    "setup",
    `\`mcp ${args[1]}\` failed: ${said}.`,
    "Run setup with --dry-run to see the command, and try it by hand.",
  );
}
