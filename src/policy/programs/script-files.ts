// A program that is given by its path may be a shell script, whose commands can be read.
import path from "node:path";
import { kindOf, realPathFrom, textOf } from "../../project/disk.js";
import { isSecret } from "../../project/secret-files.js";
import { hasShellShebang } from "../../project/tasks/task-bodies.js";
import { inProject } from "../files/judge.js";
import { OUTSIDE, ROUTINE } from "../finding.js";
import { alarmIn } from "./alarms.js";
import type { Interpreter, ProgramCall, ProgramEffect } from "./program.js";
import { secretsIn } from "./table.js";
import { isEveryday } from "./tasks.js";

/** `byName` holds for a file that is no shell script, or that is not there. */
export function runsFile(
  given: string,
  { args, context }: Pick<ProgramCall, "args" | "context">,
  readBy: Interpreter | undefined,
  byName: readonly ProgramEffect[],
): ProgramEffect {
  return {
    inFolder(folder, place) {
      const file = realPathFrom(folder, given);
      const isOwn = inProject(file, place) !== undefined;
      const script = readBy === "other" || isSecret(file) ? undefined : textOf(file);
      if (script === undefined || !(readBy === "shell" || isShellScript(script))) {
        // A shell script that is too large to read is not the kind of code that a build may run unread.
        const isOwnCode = isOwn && !(kindOf(file) && (readBy === "shell" || file.endsWith(".sh")));
        const marked = byName.map(
          (effect): ProgramEffect =>
            isOwnCode && "code" in effect && effect.code === "unknown-program"
              ? { ...effect, code: "runs-project-file" }
              : effect,
        );
        return [...marked, { reliesOn: [file] }];
      }
      const name = path.basename(given);
      const everyday = isOwn && isEveryday(name.replace(/^run[-_]?|\.\w+$/g, ""));
      return [
        alarmIn([name, ...args.slice(0, 1)], args, context) ?? (isOwn ? ROUTINE : OUTSIDE),
        ...secretsIn(args),
        { reliesOn: [file] },
        { body: { label: name, folder, script, everyday, argv: [file, ...args] } },
      ];
    },
  };
}

/** A shell runs a text file that has no first line for another program. */
function isShellScript(text: string): boolean {
  return text.startsWith("#!") ? hasShellShebang(text) : !text.includes("\0");
}
