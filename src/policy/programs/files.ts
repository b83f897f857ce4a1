import path from "node:path";
import { DESTROYS, high, OTHER, READS, REMOTE, ROUTINE, RUNS_CODE, unknown } from "../finding.js";
import { isDryRun } from "./alarms.js";
import { parseOptions } from "./options.js";
import { type Family, type Program, type ProgramEffect, uses } from "./program.js";
import { secretsIn } from "./table.js";

const COPIES_ANYTHING = unknown("copies files that it does not name, or makes links", "overwrites-source");
const PERMISSIONS = high("changes permissions widely");

/** The last operand, or the value of -t, may be a folder, so each source is also judged under its name there. */
function destinations(args: readonly string[], valued = ""): { sources: string[]; targets: string[] } {
  const { operands, values } = parseOptions(args, `-t -S --target-directory --suffix ${valued}`);
  const [target = operands.pop() ?? ""] = values("-t --target-directory");
  return { sources: operands, targets: [target, ...operands.map((source) => `${target}/${path.basename(source)}`)] };
}

function arrivals([target = "", ...inside]: readonly string[]): ProgramEffect[] {
  return [...uses("receive", [target]), ...uses("replace", inside)];
}

const copies: Program = ({ args }) => {
  const { sources, targets } = destinations(args);
  if (sources.includes("/dev/null")) return uses("wipe", targets.slice(0, 1));
  const fromTemplate = sources.length === 1 && /\.env\.(?:example|sample|template|dist)$/.test(sources[0] ?? "");
  if (fromTemplate && /^[\w/]*\.env[\w.]*$/.test(targets[0] ?? "") && !targets[0]?.startsWith("/"))
    return [unknown("makes a file for credentials")];
  const { has } = parseOptions(args);
  // A folder's contents may hold any hidden file, and a link may lead anywhere.
  const unsure = has("-s -l -T --symbolic-link --link --parents") || sources.some((source) => /[/.]$/.test(source));
  return [...(unsure ? [COPIES_ANYTHING] : []), ...uses("copy", sources), ...arrivals(targets)];
};

const moves: Program = ({ args }) => {
  const { sources, targets } = destinations(args);
  if (targets[0] === "/dev/null") return uses("wipe", sources);
  // What leaves the project is lost to it, and what comes from outside is lost there.
  const far =
    [...sources, ...targets].some((file) => /^\/(?:private\/)?tmp\b/.test(file)) ||
    sources.some((file) => /^\.?\/?\*?$/.test(file));
  return [...(far ? [OTHER] : []), ...uses("copy", sources), ...uses("move", sources), ...arrivals(targets)];
};

const rsync: Program = ({ args }) => {
  const { has } = parseOptions(args);
  const { sources, targets } = destinations(args, "-e --exclude --include --rsh");
  if (has("-n") || isDryRun(args)) return [OTHER];
  const [target = ""] = targets;
  const written = /^[^/]+:/.test(target)
    ? [REMOTE]
    : uses(args.some((arg) => arg.startsWith("--del")) ? "wipe" : "replace", [target]);
  return [OTHER, ...uses("copy", sources), ...written, ...(has("--remove-source-files") ? uses("wipe", sources) : [])];
};

const chmod: Program = ({ args }): ProgramEffect[] => {
  const [mode = "", ...rest] = args.filter((arg) => !/^-[Rvf]+$|^--/.test(arg));
  if (/^0?(?:777|666)$|^[2-7]\d{3}$|\+\w*s|[ao]\+\w*w/.test(mode)) return [PERMISSIONS];
  const plain = /^(?:[ua]?\+x|0?(?:755|644))$/.test(mode) && !parseOptions(args).has("-R --recursive --reference");
  return [plain ? ROUTINE : OTHER, ...uses("mode", rest)];
};

const tar: Program = ({ args: [mode = "", ...rest] }) => {
  const { operands, has, values } = parseOptions(
    [mode.replace(/^(?!-)/, "-"), ...rest],
    "-f -C --file --directory --exclude",
  );
  if (has("-I -F --to-command --use-compress-program --checkpoint-action --rsh-command --info-script --index-file"))
    return [RUNS_CODE];
  if (has("-x --extract")) return [OTHER, ...uses("receive", values("-C --directory"))];
  if (has("--remove-files")) return uses("wipe", operands);
  if (has("-t --list") && !has("-c -r -u --delete") && !values("-f --file").join().includes(":")) return [READS];
  return [OTHER, ...uses("copy", operands), ...uses("write", values("-f --file"))];
};

export const files: Family = {
  "rm unlink trash rimraf": ({ name, args }) => {
    const { operands, has } = parseOptions(args);
    const descends = has("-r -R --recursive") || name === "rimraf";
    const isFile = (operand: string): boolean => /\w\.(?:json|lockb?|ya?ml|txt|sum|zip|gz)$/.test(operand);
    const effects = operands.flatMap((operand) => uses(descends && !isFile(operand) ? "wipe" : "delete", [operand]));
    return [...effects, unknown("deletes a file", "deletes-output")];
  },
  rmdir: ({ args }) => uses("mode", parseOptions(args).operands),
  "shred srm": () => [DESTROYS],
  truncate: ({ args }) => [OTHER, ...uses("wipe", parseOptions(args, "-s -r --size").operands)],
  mkdir: ({ args }) => uses("create", parseOptions(args, "-m --mode").operands),
  touch: ({ args }) => uses("create", parseOptions(args, "-t -d -r").operands),
  mktemp: ({ args }) => [args.every((arg) => arg === "-d") ? ROUTINE : OTHER],
  tee: ({ args }) => uses("write", parseOptions(args).operands),
  cp: copies,
  mv: moves,
  "ln install ditto": ({ args }) => {
    const { sources, targets } = destinations(args, "-m -o -g");
    return [OTHER, ...uses("read", sources), ...(sources.length > 0 ? arrivals(targets) : uses("read", targets))];
  },
  "rsync scp": rsync,
  dd: ({ args }) => {
    const given = (key: string): string[] => args.flatMap((arg) => (arg.startsWith(key) ? arg.slice(key.length) : []));
    return [OTHER, ...uses("read", given("if=")), ...uses("wipe", given("of="))];
  },
  chmod,
  "chown chgrp chattr chflags setfacl": ({ args }) => {
    const { operands, has } = parseOptions(args);
    return [has("-R --recursive") ? PERMISSIONS : OTHER, ...uses("mode", operands.slice(1))];
  },
  "tar gtar bsdtar": tar,
  unzip: ({ args }) => [
    /^-[ltv]q?$/.test(args[0] ?? "") && args.length === 2 ? READS : OTHER,
    ...uses("receive", parseOptions(args, "-d").values("-d")),
  ],
  "zip 7z": ({ args }) => [OTHER, ...uses("copy", parseOptions(args, "-x").operands)],
  "gzip gunzip bzip2 bunzip2 xz unxz zstd": ({ args }) => {
    const { operands, flags, has } = parseOptions(args);
    const reads = has("-c -t -l") && flags.every((flag) => /^-[ctldvq\d]+$/.test(flag));
    return reads ? [READS, ...uses("read", operands)] : [OTHER, ...uses("copy", operands)];
  },
  "patch apply_patch": ({ args, input }) => {
    const patch = [...args, input?.text ?? ""].join("\n");
    const named = [...patch.matchAll(/^(?:\*{3} (?:\w+ File|Move to): |\+{3} (?:b\/)?)(.+)/gm)].map(
      ([, file = ""]) => file,
    );
    return [OTHER, ...uses("write", named), ...secretsIn(args)];
  },
  "vi vim nvim nano ed ex emacs": ({ args }) => [OTHER, ...uses("write", parseOptions(args, "-c").operands)],
};
