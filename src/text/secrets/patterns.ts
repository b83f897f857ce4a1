import type { Span } from "./spans.js";

/** Every pattern below needs one of these, so most text is passed over after a single scan. */
export const SECRET_HINT =
  /sk-|[sr]k_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|xai-|gsk_|hf_|npm_|pypi-|whsec_|dop_v1|SG\.|AKIA|ASIA|AIza|ya29\.|GOCSPX|eyJ|bearer|authorization|cookie|pass(?:w|ph|\b)|pwd|secret|token|key|credential|:\/\/|\s-u |--user/i;

const TOKENS = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{12,}/,
    /sk-(?=[\w-]{0,200}(?:\d|[A-Z]))(?=[\w-]{0,200}[A-Za-z0-9]{16})[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{12,}/,
    /gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}/,
    /(?:xox[a-z]|xapp)-[\w-]{10,}/,
    /(?:xai-|gsk_|hf_|npm_|whsec_|dop_v1_)[A-Za-z0-9]{24,}|pypi-[\w-]{40,}/,
    /SG\.[\w-]{16,64}\.[\w-]{16,}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
    /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/,
    /(?<![_-])eyJ[\w-]{8,2000}\.[\w-]{8,}(?:\.[\w-]*)?/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "g",
);

const NAME = String.raw`(?:pass(?:word|wd|phrase)|[_.-]pass|[_.-]pwd|secret|token|credentials?|(?:api|access|secret|private|account|auth|signing|encryption|master|license)[_.-]?key(?:[_.-]?base)?)`;
/** It stops at shell syntax, so that the command after a secret stays readable. */
const BARE = String.raw`(?![$<{([%=])[^\s"'\x60;&|<>()\\]+`;
/** Not a placeholder, and not what lies between two strings, as in `grep "token=" app.js && echo "found"`. */
const OPENS_VALUE = String.raw`(?![$<{]|[;,)]{0,3}\s)`;
const QUOTED = String.raw`\\?"${OPENS_VALUE}(?<double>(?:[^"\x60$\\\n]|\$(?!\()|\\[^"\n]){1,4096})\\?"|'${OPENS_VALUE}(?<single>[^'\n]{1,4096})'`;

/** The named groups of these are the secrets; what surrounds them stays readable. */
const IN_CONTEXT = [
  String.raw`${NAME}=(?:${QUOTED}|["']?(?<bare>${BARE}))`,
  String.raw`${NAME}(?:\\?["'])?[ \t]{0,8}(?::|=>?|:=)[ \t]{0,8}(?:${QUOTED}|(?<loose>${BARE})(?!\())`,
  String.raw`--(?:password|token|api-key|secret)[ \t]{1,8}(?!-)(?:${QUOTED}|(?<loose>${BARE}))`,
  String.raw`\bbearer[ \t]{1,8}(?<loose>[\w.~+/=-]{8,})`,
  String.raw`\bauthorization["']?[ \t]{0,8}[:=][ \t]{0,8}["']?(?:bearer|basic|token|digest)[ \t]{1,8}(?<bare>[\w.~+/=-]{4,})`,
  String.raw`\bcookie:[ \t]{0,8}[\w.-]{1,64}=(?<bare>${BARE})`,
  String.raw`:\/\/[^\s:/@]{0,256}:(?<bare>[^\s/\x60$;|]{1,256})@(?=[\w[])`,
  String.raw`:\/\/(?<loose>[\w-]{20,256})@(?=[\w[])`,
  String.raw`\bcurl\b[^\n]{0,200}?\s(?:-u|--user)[ =]["']?[\w.@-]{1,64}:(?<bare>${BARE})`,
].map((source) => new RegExp(source, "dgi"));

/** Any upper-case variable that ends in `_KEY`, when its value looks generated. */
const KEY_VARIABLE = /[A-Z0-9]_KEY=["']?(?<loose>[\w+/=.-]{16,})/dg;

export const MASK = "[REDACTED]";

/** The secrets that lie within single lines of a text. */
export function findSecrets(text: string): Span[] {
  if (!SECRET_HINT.test(text)) return [];
  const spans: Span[] = [];
  for (const match of text.matchAll(TOKENS)) spans.push([match.index, match.index + match[0].length]);
  for (const pattern of [...IN_CONTEXT, KEY_VARIABLE]) {
    for (const match of text.matchAll(pattern)) {
      for (const [group, span] of Object.entries(match.indices?.groups ?? {})) {
        if (span && isSecretValue(text.slice(...span), group === "loose", match[0])) spans.push(span);
      }
    }
  }
  return spans;
}

/** A loose value follows a colon or a space, as in prose and code, so it must not read as a word, a number or a name. */
function isSecretValue(value: string, loose: boolean, whole: string): boolean {
  if (value.startsWith(MASK) || /^(?:true|false|null|none|undefined|\*+|\.{3}|…)[,.]?$/i.test(value)) return false;
  if (!loose) return true;
  if (value.length < 6 || /^[~./]/.test(value)) return false;
  if (/^[\d.,]+[km]?$/i.test(value)) return /^[_.-]{0,2}pass/i.test(whole);
  return /\d|[!@#^*+].|[A-Za-z]{24}/.test(value);
}

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const MAX_KEY_CHARS = 16_384;

/** The bodies of private keys, line by line, also when the first or last line has scrolled out of view. */
export function findPrivateKeys(text: string): Span[] {
  if (!text.includes("PRIVATE KEY")) return [];
  const starts = [...text.matchAll(KEY_START)].map((match) => ({ at: match.index + match[0].length, opens: true }));
  const ends = [...text.matchAll(KEY_END)].map((match) => ({ at: match.index, opens: false }));
  const marks = [...starts, ...ends].sort((a, b) => a.at - b.at);
  return marks.flatMap(({ at, opens }, index) => {
    const before = marks[index - 1];
    const after = marks[index + 1];
    if (opens)
      return base64Runs(text, at, Math.min(after?.at ?? text.length, at + MAX_KEY_CHARS), after?.opens === false);
    return before?.opens ? [] : base64Runs(text, Math.max(before?.at ?? 0, at - MAX_KEY_CHARS), at, false);
  });
}

/** Long runs of base64; between both ends of a key, also the short rest of a line that follows such a run. */
function base64Runs(text: string, from: number, to: number, closed: boolean): Span[] {
  const spans: Span[] = [];
  for (const { 0: run, index } of text.slice(from, to).matchAll(/(?<!\\)[A-Za-z0-9+/=]+/g)) {
    const start = from + index;
    const long = run.length >= (closed ? 16 : 32) && /[A-Z]/.test(run);
    const follows = closed && start - (spans.at(-1)?.[1] ?? Number.NEGATIVE_INFINITY) < 200 && run !== "REDACTED";
    if (long || (follows && /[A-Za-z=]/.test(run))) spans.push([start, start + run.length]);
  }
  return spans;
}
