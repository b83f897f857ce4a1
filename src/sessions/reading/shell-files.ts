import path from "node:path";
import { LRUCache } from "lru-cache";
import { oneLine } from "../../text/format.js";
import type { TouchedFile } from "../model.js";

const MAX_COMMAND_CHARS = 20_000;
const PAGERS = new Set(["cat", "head", "tail", "nl", "sed", "bat", "less"]);
const PLAIN_PATH = /^(?!-|\/dev\/)[\p{L}\p{N}_@+~./[\]-]{1,300}$/u;
const FILE_NAME = /[^./]\.[A-Za-z]\w*$|(?:^|\/)(?:\.\w+(?:rc|ignore)|\.env|[A-Z][a-z]+file|README|LICENSE)$/;

/** The state of the work asks many things of each command. */
const known = new LRUCache<string, readonly string[]>({
  maxSize: 1_000_000,
  sizeCalculation: (_, line) => line.length + 100,
});

/** The simple commands of a line, without leading variables, and with quoted text that has spaces emptied. */
export function simpleCommands(command: string): readonly string[] {
  const commands = known.get(command) ?? split(command);
  known.set(command, commands);
  return commands;
}

function split(command: string): string[] {
  return withoutHereDocument(command.slice(0, MAX_COMMAND_CHARS))
    .replace(/'[^']*'|"[^"]*"/g, (word) => (/[\s;|&>]/.test(word) ? "''" : word.slice(1, -1)))
    .split(/&&|[;|\n]/)
    .map((part) => oneLine(part).replace(/^(?:(?:\w+=\S*|env|time|timeout \S+) ){1,20}/, ""))
    .filter(Boolean);
}

/** Files that plain shell commands show, write, stage or remove. A word must look like a file's name, unless it is removed. */
export function shellFiles(command: string): TouchedFile[] {
  let folder = "";
  const locate = (word: string): string => (/^[~/]/.test(word) ? word : path.join(folder, word));
  return simpleCommands(command).flatMap((part) => {
    const [program = "", ...words] = part.replace(/^git (?=rm |mv )/, "").split(" ");
    if (program === "cd" && PLAIN_PATH.test(words[0] ?? "")) folder = locate(words[0] ?? "").slice(0, 1000);
    const usual = actionOf(program, words);
    return words.flatMap((word, index): TouchedFile[] => {
      const written = /^>>?$/.test(words[index - 1] ?? "") || (program === "mv" && index === words.length - 1);
      const action = written ? "edited" : usual;
      const named = PLAIN_PATH.test(word) && (action === "deleted" || FILE_NAME.test(word));
      return action && named
        ? [{ path: locate(word), action, ...(program === "git" && !written && { staged: true }) }]
        : [];
    });
  });
}

function actionOf(program: string, words: readonly string[]): TouchedFile["action"] | undefined {
  if (program === "mv" || (program === "rm" && !words.includes("--cached"))) return "deleted";
  if (program === "git")
    return words[0] === "add" ? "edited" : words[0] === "diff" && words.includes("--") ? "read" : undefined;
  if (program === "tee" || (program === "sed" && words.some((word) => word.startsWith("-i")))) return "edited";
  return PAGERS.has(program) ? "read" : undefined;
}

/** The body of a here-document is a file's content, not commands. */
function withoutHereDocument(command: string): string {
  const start = command.search(/<<-? ?['"]?\w/);
  const lineEnd = start < 0 ? -1 : command.indexOf("\n", start);
  if (lineEnd < 0) return command;
  const end = command.indexOf(`\n${/\w+/.exec(command.slice(start))?.[0]}\n`, lineEnd);
  const rest = end < 0 ? "" : command.slice(command.indexOf("\n", end + 1));
  return command.slice(0, lineEnd) + withoutHereDocument(rest);
}
