import { isBlank, parseRows } from "../../agents/kit/rows.js";
import type { Context } from "../../core/context.js";
import type { Inspection } from "../inspect.js";

const ASKS_FOR_SECRET = /pass(?:word|phrase|code|wort)|\b(?:pin|otp|token|secret|key|code)\b/i;

/** Whether what is typed into this pane now may be a password, and so must not be stored. */
export async function takesPassword(
  { program, verdict, snapshot, pane }: Inspection,
  { run }: Context,
): Promise<boolean> {
  if (verdict.kind === "login") return true;
  if (program.role === "agent" && !verdict.dialog && verdict.state !== "unknown") return false;
  const rows = parseRows(snapshot.screen);
  const line =
    (program.role === "agent" ? verdict.dialog?.subject : undefined) ??
    rows.findLast((row) => !isBlank(row))?.text ??
    "";
  if (ASKS_FOR_SECRET.test(line) && /[:?>]\W*$/.test(line)) return true;
  if (program.role === "agent" || !pane.terminal) return false;
  // In any language, a program that reads a whole line without echoing it is reading a password.
  const { stdout } = await run("stty", ["-a", process.platform === "linux" ? "-F" : "-f", pane.terminal]);
  return /(?<!\S)-echo(?!\S)/.test(stdout) && /(?<!\S)icanon(?!\S)/.test(stdout);
}
