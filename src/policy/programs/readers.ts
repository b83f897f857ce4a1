// Programs that only read, unless one of a few options is given.

import { OTHER, READS, SECRETS } from "../finding.js";
import { parseOptions } from "./options.js";
import { type Family, type Program, type ProgramEffect, searches, uses } from "./program.js";
import { searchesText } from "./text-search.js";

interface ReadingProgram {
  valued?: string;
  /** Options whose value is a file that it writes. */
  writes?: string;
  /** Options that make it do more than read. */
  unsafe?: string;
  /** It passes on some of the lines that it gets. */
  filters?: boolean;
}

/** A program that shows the files that it is given. */
function shows({ valued = "", writes = "", unsafe = "", filters }: ReadingProgram = {}): Program {
  return ({ args, input }) => {
    const { operands, has, values } = parseOptions(args, `${valued} ${writes}`);
    const written = values(writes);
    const passes = filters && operands.length === 0 && input && !has("-c --bytes");
    return [
      has(unsafe) || (has(writes) && written.length === 0) ? OTHER : READS,
      ...(has("-r -R --recursive") && !filters
        ? searches(operands, { hidden: true, ignored: true, followsLinks: true })
        : uses("read", operands)),
      ...uses(
        "read",
        args.flatMap((arg) => /^--[\w-]+=(.*[./].*)/.exec(arg)?.[1] ?? []),
      ),
      ...uses("write", written),
      ...(passes ? [{ output: input }] : []),
    ];
  };
}

/** A program whose second operand is a file that it writes. */
function converts(valued: string): Program {
  return ({ args, input }) => {
    const { operands } = parseOptions(args, valued);
    const output = args.length === 0 && input ? [{ output: input }] : [];
    return [READS, ...uses("read", operands.slice(0, 1)), ...uses("write", operands.slice(1)), ...output];
  };
}

const queries: Program = ({ name, args }): ProgramEffect[] => {
  const { operands, has, values } = parseOptions(args, "--indent -o -p -I -L");
  const [filter = "", ...rest] =
    name === "yq" && /^(?:e|eval|ea|eval-all)$/.test(operands[0] ?? "") ? operands.slice(1) : operands;
  if (operands.some((operand) => /(?<![\w.$"/-])(?:str)?env(?![\w:./-])|\$ENV/.test(operand))) return [SECRETS];
  const loads =
    has("-f --from-file -L") ||
    (name === "yq" && has("-s --split-exp")) ||
    /\b(?:load\w*\(|import |include )/.test(filter);
  const files = rest.length === 0 && name === "yq" && /^[\w/]/.test(filter) ? [filter] : rest;
  return [
    loads ? OTHER : READS,
    ...uses(has("-i --inplace --in-place") ? "write" : "read", [...files, ...values("-L")]),
  ];
};

const withoutOperands: Program = ({ args }) => [args.every((arg) => /^-[afisqIL]$/.test(arg)) ? READS : OTHER];

export const readers: Family = {
  "cat head tail": shows({ valued: "-c --lines --bytes", filters: true }),
  "tac nl rev od hexdump strings fold expand unexpand column paste join comm cmp zcat bzcat xzcat zipinfo colordiff":
    shows(),
  "diff md5 md5sum shasum sha1sum sha256sum sha512sum cksum nm objdump readelf otool pdfinfo ffprobe javap": shows(),
  "less more": (call) => [
    ...shows()(call),
    ...(call.args.some((arg) => /^(?:\+|-(?![NRSFX]+$))/.test(arg)) ? [OTHER] : []),
  ],
  "bat batcat": shows({ unsafe: "--pager --generate-config-file" }),
  cut: shows({ valued: "-d -f -c -b" }),
  sort: shows({ valued: "-k -t -S", writes: "-o --output", unsafe: "--compress-program --files0-from", filters: true }),
  "base64 iconv": shows({ writes: "-o --output" }),
  xmllint: shows({ valued: "--xpath", writes: "-o --output", unsafe: "--shell" }),
  uniq: converts("-f -s -w"),
  xxd: converts("-l -s -c -g"),
  "grep egrep fgrep zgrep rg ag ack": searchesText,
  "jq yq": queries,
  // These show names, sizes or facts of the machine, and never what a file holds.
  "ls eza exa lsd stat du df basename dirname realpath readlink which whereis type tr seq yes expr numfmt": ({
    args,
  }) => [READS, { texts: args }],
  "uname whoami id groups uptime nproc sw_vers free vm_stat lscpu lsblk locale getconf tty who w cal": () => [READS],
  "pgrep pidof pstree lsof netstat top tokei mdfind mdls system_profiler vmstat iostat jps": () => [READS],
  getent: ({ args }) => [/^(?:a?hosts|services|group|passwd)$/.test(args[0] ?? "") ? READS : OTHER],
  wc: ({ args }) => [parseOptions(args).has("--files0-from") ? OTHER : READS],
  "tree cloc scc file": ({ args }) => [
    parseOptions(args).has("-o -R -m -f --output --out --report-file --compile --extract-with") ? OTHER : READS,
  ],
  ss: ({ args }) => [parseOptions(args).has("-K -D --kill --diag") ? OTHER : READS],
  ps: ({ args }) => [args.some((arg) => /^[auxw]*e[auxw]*$|^-\w*E/.test(arg)) ? SECRETS : READS],
  date: ({ args }) => {
    const { operands, has } = parseOptions(args, "-d -r -v -I --date");
    return [has("-s -f --set --file") || operands.some((operand) => !operand.startsWith("+")) ? OTHER : READS];
  },
  "hostname ifconfig nvidia-smi": withoutOperands,
  man: ({ args }) => [args.some((arg) => arg.startsWith("-") || arg.includes("/")) ? OTHER : READS],
};
