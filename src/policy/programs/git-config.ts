import { CONTROLS, OTHER, READS, SECRETS } from "../finding.js";
import { parseOptions } from "./options.js";
import { type ProgramEffect, uses } from "./program.js";
import { fitsAny } from "./table.js";

export function config(rest: readonly string[]): ProgramEffect[] {
  const options = parseOptions(rest, "-f --file");
  const { operands, has, values } = options;
  const changes =
    has("-e --edit --unset --unset-all --add --replace-all --remove-section --rename-section") ||
    operands[0] === "edit";
  if (!changes && fitsAny("-l|--list|--get|--get-all|--get-regexp, get|list, * $", options))
    return [
      operands.some((key) => /token|password|extraheader/i.test(key)) ? SECRETS : READS,
      ...uses("read", values("-f --file")),
    ];
  const harmless =
    !has("--global --system -f --file") &&
    /^(?:user\.(?:name|email)|pull\.\w+|core\.(?:autocrlf|filemode))$/.test(operands[0] ?? "");
  return [harmless ? OTHER : CONTROLS];
}
