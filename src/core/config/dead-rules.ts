// A rule that can never match protects nothing, and its owner would not find out.

type Fault = readonly [RegExp, string];

const IN_ANY: readonly Fault[] = [
  [/^[“”‘’„«]|[“”‘’»]$/, "is in curly quotes; use straight ones"],
  [/[\p{Cf}\0-\x08\x0e-\x1f]/u, "holds an invisible character; type it again"],
  [/^(["'`])[^"'`]*\1$/, "has a second pair of quotes around it; remove them"],
  [
    /^(?:Bash|Edit|Write|Read|WebFetch|Shell)\(.*\)$/,
    "is in an agent's own syntax; keep what is in the brackets, with * for any text",
  ],
  [/^\^/, "is a regular expression; use * for any text"],
];
const IN_PATH: readonly Fault[] = [
  [/^!/, "starts with !, and a rule cannot be negated; put an earlier rule for those files"],
  [/^\$\{?\w+\}?\/|^%\w+%|^~[^/]+\//, "starts with a variable or a user's name; use ~/ or the full path"],
  [/^(?![/~]).*(?<![^/])\.\.(?:\/|$)/, "climbs with ..; use ~/ or the full path"],
  [/\\[\w]|\\\*\*/, "has a backslash between names; use /"],
];
const FAULTS: Record<"command" | "edit" | "read" | "tool" | "fetch", readonly Fault[]> = {
  command: [
    [/(?:^|[ *])[–—−]-?[a-zA-Z]/, "has a typographic dash before an option; use - or --"],
    [/^\$ /, "starts with a prompt; remove the $"],
    // These may stand inside the quoted argument of a program that takes code.
    [
      /^(?!.*(?:\s-[a-z]*[ce]\s|\b(?:eval|ssh|watch|jq|awk|sed|grep|rg)\s|["'])).*\s(?:&&|\|\|?|>>?)\s/s,
      "spans a pipe, a chain or a redirection, but each command of a line is matched alone; write a rule for each",
    ],
  ],
  edit: IN_PATH,
  read: IN_PATH,
  tool: [[/^[^\p{L}\p{N}*]*$/u, "names no tool"]],
  fetch: [
    [/\/|:\d+$|[\s@?#,]|^\.|\.$/, "must be a host, such as docs.example.com or *.example.com"],
    [/[^\0-\x7f]/, "must be a host in its ASCII form, which starts with xn--"],
  ],
};

/** Why a pattern can never match, with what to do. Undefined for one that can. */
export function whyNeverMatches(kind: keyof typeof FAULTS, pattern: string): string | undefined {
  const fault = [...IN_ANY, ...FAULTS[kind]].find(([sign]) => sign.test(pattern));
  return fault && `can never match: it ${fault[1]}`;
}
