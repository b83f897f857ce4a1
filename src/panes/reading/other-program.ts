import { indexOfColumn, isBlank, type Row } from "../../agents/kit/rows.js";
import type { ScreenReading } from "../../agents/kit/screen-reading.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import type { PaneProgram } from "../processes/identify.js";

const PROMPT =
  /[[(]y(?:es)?\/no?(?:\/[^\])]{1,20})?[\])][?:]?$|(?:password|passphrase)[^:]{0,80}:$|press (?:enter|return|any key)(?: to continue)?\W{0,4}$|^#\?$|\?$|^--More--/i;

/** A program that is no agent is never called blocked, whatever it shows. An obvious prompt is passed on. */
export function readOtherProgram(rows: readonly Row[], { cursor }: Snapshot, program: PaneProgram): ScreenReading {
  const row = (cursor ? rows[cursor.y] : rows.findLast((each) => !isBlank(each)))?.text ?? "";
  const line = (cursor ? row.slice(0, indexOfColumn(row, cursor.x)) : row).trim();
  const typed = program.role === "shell" ? typedAfterPrompt(line) : undefined;
  return {
    state: "not_agent",
    reasoning: `The program in front is ${program.name}, ${program.role === "shell" ? "a shell" : "which is not a coding agent"}.`,
    waitingFor: typed === undefined && PROMPT.test(line) ? line : undefined,
    draft: typed,
  };
}

function typedAfterPrompt(line: string): string | undefined {
  return /[$#%>❯➜»λ]$/.test(line) ? undefined : /(?:^|\S|\s(?=[$%❯]))[$#%❯] (\S.*)$/.exec(line)?.[1];
}
