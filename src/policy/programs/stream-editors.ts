import { OTHER, READS, RUNS_CODE, SECRETS } from "../finding.js";
import { alarmInCode } from "./inline-code.js";
import { parseOptions } from "./options.js";
import { type Family, type Program, uses } from "./program.js";

/** An address, then a command that neither runs a program nor opens a file. */
const ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/(?:\\.|[^/\\\n])*/I?)`;
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:\s*,\s*${ADDRESS})?)?[ !]*(?:[{}]|[pdDPnNgGhHxlz=qQ]\d*(?=[\s;}]|$)|[aic](?:\\\n|[^\n])*|[:bt] ?\w*|[sy]([/|#,@:!~%_])(?:\\.|(?!\1)[^\\\n])*\1(?:\\[^]|(?!\1)[^\\\n])*\1[gpiImM\d]*(?=[\s;}]|$))[\s;]*`,
  "y",
);
const MAX_SCRIPT_CHARS = 10_000;

function onlyEdits(script: string): boolean {
  // Inside brackets a delimiter is plain text for some seds, which would shift every later part.
  if (
    script.length > MAX_SCRIPT_CHARS ||
    (/\[[^\]]*[/|#,@!~%]/.test(script) && /(?<![a-zA-Z])[gpiIm]*[ewWrR](?:\s|$|[;}/.])/.test(script))
  )
    return false;
  const trimmed = script.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "));
  for (let at = 0; at < trimmed.length; at = SED_COMMAND.lastIndex) {
    SED_COMMAND.lastIndex = at;
    if (!SED_COMMAND.test(trimmed)) return false;
  }
  return true;
}

const sed: Program = ({ args }) => {
  // BSD sed takes the backup's suffix as a word of its own, and GNU sed attached.
  const plain = args
    .filter((arg, at) => !(args[at - 1] === "-i" && /^(?:\.\w+)?$/.test(arg)))
    .map((arg) => arg.replace(/^-i\.\w+$/, "-i"));
  const { operands, flags, has, values } = parseOptions(plain, "-e -f -l --expression --file");
  const scripts = has("-e --expression") ? values("-e --expression") : operands.splice(0, 1);
  const known = flags.every((flag) =>
    /^-[nErsuzie]+$|^--(?:quiet|silent|in-place|regexp-extended|expression)$/.test(flag),
  );
  const safe = known && scripts.every(onlyEdits) && values("--in-place").length === 0;
  if (!has("-i -I --in-place")) return [safe ? READS : RUNS_CODE, ...uses("read", operands)];
  // In place, these keep only a part of the file, or nothing.
  const drops = has("-n --quiet --silent") || scripts.some((script) => /^(?:\d+,\$)?d$|!d|^\d*[qQ]$/.test(script));
  return [safe ? (drops ? OTHER : READS) : RUNS_CODE, ...uses("write", operands)];
};

const awk: Program = ({ args }) => {
  const { operands, flags } = parseOptions(args, "-F -v", true);
  const [script = "", ...files] = operands;
  if (script.includes("ENVIRON")) return [SECRETS];
  const printsAt = script.indexOf("print");
  const redirects = printsAt >= 0 && /(?<!\|)\|(?!\|)|>(?!=| ?\d)/.test(script.slice(printsAt));
  const safe =
    flags.every((flag) => /^-[Fv]/.test(flag)) && !redirects && !/system|getline|ARGV|SYMTAB|@[\w ]|\\\n/.test(script);
  return [safe ? READS : (alarmInCode(script) ?? RUNS_CODE), ...uses("read", files)];
};

export const streamEditors: Family = { "sed gsed": sed, "awk gawk mawk nawk": awk };
