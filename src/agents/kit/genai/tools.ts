// The tools that Gemini CLI and its forks have in common, and the wording of a command's result.
import type { Fields } from "../fields.js";
import * as calls from "../tool-calls.js";

/** Undefined for any other tool. */
export function fileOrShellCall(name: string, args: Fields): calls.CallDetails | undefined {
  const file = args.file_path ?? args.absolute_path;
  switch (name) {
    case "run_shell_command":
      return calls.command(args.command, args.dir_path ?? args.directory);
    case "write_file":
      return calls.writeFile(file, args.content);
    case "replace":
    case "edit": {
      const several = typeof args.expected_replacements === "number" && args.expected_replacements > 1;
      const all = several || args.allow_multiple === true || args.replace_all === true;
      return calls.editFile(file, [{ old: args.old_string, new: args.new_string, all }]);
    }
    case "read_file":
      return calls.readFile(file);
    case "glob":
    case "grep_search":
    case "search_file_content":
    case "list_directory":
      return calls.searchFiles(args.pattern, args.dir_path ?? args.path, args.include_pattern ?? args.include);
    default:
      return undefined;
  }
}

/** What a command printed, without the report around it. Its exit code stays. */
export function commandOutput(output: string): string {
  const start = output.indexOf("Output: ");
  return output
    .slice(start < 0 ? 0 : start + "Output: ".length)
    .replace(/\n(?:(?:Signal|Background PIDs|Process Group PGID): .*|<\/untrusted_context>|Error: \(none\))/g, "")
    .trim();
}
