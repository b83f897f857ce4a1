import { shellQuote } from "../../../text/format.js";
import { type Fields, list, text } from "../../kit/fields.js";
import * as calls from "../../kit/tool-calls.js";

const SHELL = /^(?:\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?bin\/)?(?:ba|z|da)?sh$/;

/** What a call of one of Codex's tools does, whether the model made it directly or from a script. */
export function detailsOf(name: string, input: Fields): calls.CallDetails {
  switch (name) {
    case "exec_command":
    case "shell_command":
    case "shell":
    case "local_shell": {
      const details = calls.command(input.cmd ?? commandLine(input.command), input.workdir ?? input.working_directory);
      // Another interpreter would give the same words another meaning.
      return input.shell && !SHELL.test(text(input.shell)) ? { ...details, partial: true } : details;
    }
    case "write_stdin": {
      const terminal = typeof input.session_id === "number" ? String(input.session_id) : undefined;
      return { action: "input", subject: text(input.chars), terminal };
    }
    case "apply_patch":
      return calls.applyPatch(input.input);
    case "view_image":
      return calls.readFile(input.path);
    case "request_user_input":
      return calls.askQuestions(input);
    default:
      return calls.otherTool(name.replace(/^mcp__(.+?)__/, "$1."), input);
  }
}

/** A command is a line, or a list of words that is most often `[SHELL, "-lc", LINE]`. */
export function commandLine(command: unknown): string {
  const words = list(command).map(text);
  const [program = "", flag = "", line = ""] = words;
  if (words.length === 3 && /(?:^|\/)(?:ba|z|da)?sh$/.test(program) && /^-l?c$/.test(flag)) return line;
  return text(command) || words.map(shellQuote).join(" ");
}
