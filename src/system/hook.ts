import { redactedLine } from "../text/redact.js";
import type { ProcessOptions, Runner } from "./process.js";

/** Runs one of the owner's commands with a summary as its last argument. Gives the reason if it fails. */
export async function runHook(
  [program = "", ...args]: readonly string[],
  summary: string,
  { run }: Runner,
  options: Partial<ProcessOptions>,
): Promise<string | undefined> {
  const { exitCode, missing, timedOut, stderr } = await run(program, [...args, summary], {
    killTree: true,
    ...options,
  });
  if (exitCode === 0) return undefined;
  if (missing) return "it is not installed";
  return timedOut ? "it did not finish" : redactedLine(stderr, 200) || `exit status ${exitCode}`;
}
