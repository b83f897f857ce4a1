import path from "node:path";
import type { FileUse } from "../model.js";

const MAX_COMMAND_CHARS = 20_000;
const PAGERS = new Set(["cat", "head", "tail", "nl", "sed", "bat", "less"]);
const PLAIN_PATH = /^(?!-|\/dev\/)[\p{L}\p{N}_@+~./[\]-]{1,300}$/u;
const FILE_NAME = /[^./]\.[A-Za-z]\w*$|(?:^|\/)(?:\.\w+(?:rc|ignore)|\.env|[A-Z][a-z]+file|README|LICENSE)$/;

/** Files that plain shell commands show, write or stage. A word counts only when it looks like a file's name. */
export function shellFiles(command: string): FileUse[] {
  const unquoted = withoutHereDocument(command.slice(0, MAX_COMMAND_CHARS)).replace(/'[^']*'|"[^"]*"/g, (word) =>
    /[\s;|&>]/.test(word) ? "''" : word.slice(1, -1),
  );
  let folder = "";
  const locate = (word: string): string => (/^[~/]/.test(word) ? word : path.join(folder, word));
  return unquoted.split(/&&|[;|\n]/).flatMap((part) => {
    const [program = "", ...words] = part.trim().split(/\s+/);
    if (program === "cd" && PLAIN_PATH.test(words[0] ?? "")) folder = locate(words[0] ?? "").slice(0, 1000);
    const usual = actionOf(program, words);
    return words.flatMap((word, index): FileUse[] => {
      const action = /^>>?$/.test(words[index - 1] ?? "") ? "edited" : usual;
      return action && PLAIN_PATH.test(word) && FILE_NAME.test(word) ? [{ path: locate(word), action }] : [];
    });
  });
}

function actionOf(program: string, words: readonly string[]): FileUse["action"] | undefined {
  if (program === "git")
    return words[0] === "add" ? "edited" : words[0] === "diff" && words.includes("--") ? "read" : undefined;
  if (program === "tee" || (program === "sed" && words.some((word) => word.startsWith("-i")))) return "edited";
  return PAGERS.has(program) ? "read" : undefined;
}

/** The body of a here-document is a file's content, not commands. */
function withoutHereDocument(command: string): string {
  const start = command.search(/<<-? ?['"]?\w/);
  const lineEnd = start < 0 ? -1 : command.indexOf("\n", start);
  return lineEnd < 0 ? command : command.slice(0, lineEnd);
}
