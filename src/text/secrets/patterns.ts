import { wordsIn } from "../word-set.js";
import { BARE, PLACES, QUOTED } from "./places.js";
import { endOfPunctuated } from "./punctuated.js";
import type { Span } from "./spans.js";
import { TOKEN_HINT, TOKENS } from "./tokens.js";
import { isGenerated, isPlaceholder, isSecretValue, isTypedAnswer, takesAnyValue, type ValueForm } from "./values.js";

export const MASK = "[REDACTED]";

/** The end of a name that may stand for a secret, and the sign after it. */
const NAME =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth|key(?:[_.-]?(?:base|data))?|signature|[?&]sig)(?=(?:\\?["'])?\]?[ \t]{0,8}[:=])/gi;
const AFTER_NAME = new RegExp(
  String.raw`(?:\\?["'])?\]?(?<sign>:[ \t]\w{1,12}[ \t]=[ \t]|[ \t]{0,8}(?::=|=>?|:(?!:))[ \t]{0,8})(?:b?(?:${QUOTED})|["']?(?<bare>${BARE}))`,
  "dy",
);
/** A `key` is a secret only with one of these before it, or as a variable with a long value. */
const KEY_KINDS = wordsIn(`
  api access secret private account auth sign signing encrypt encryption master licence license client app admin service
  service_role subscription shared tls session hmac consumer
`);
const SECRET_KEY = new RegExp(`(?:${KEY_KINDS.join("|")})[_.-]?key(?:[_.-]?(?:base|data))?$`, "i");

const WORD_HINT =
  /pass|pwd|secret|token|credential|auth(?!or\b)|key|sig(?:=|nat)|bearer|cookie:|:\/\/|curl |mysql|mariadb|mongo|redis-cli|login |identified by|hooks\.|:5432:/i;
/** No token is shorter, and this is quicker to look for than all their prefixes. */
const LONG_WORD = new RegExp("[\\w.+/=-]".repeat(15));
const PLACE_HINT = new RegExp(PLACES.map(({ hint }) => hint.source).join("|"), "i");

/** Most text holds nothing that any pattern needs, and is passed over after these scans. */
export function mayHoldSecret(text: string): boolean {
  return WORD_HINT.test(text) || (LONG_WORD.test(text) && TOKEN_HINT.test(text));
}

/** The secrets that lie within single lines of a text. */
export function findSecrets(text: string): Span[] {
  const spans: Span[] = [];
  if (LONG_WORD.test(text) && TOKEN_HINT.test(text))
    for (const match of text.matchAll(TOKENS)) spans.push([match.index, match.index + match[0].length]);
  if (!WORD_HINT.test(text)) return spans;
  findNamed(text, spans);
  if (!PLACE_HINT.test(text)) return spans;
  for (const { hint, pattern } of PLACES) {
    if (!hint.test(text)) continue;
    for (const match of text.matchAll(pattern)) {
      for (const [group, span] of Object.entries(match.indices?.groups ?? {})) {
        const value = span ? text.slice(...span) : "";
        const plausible = group !== "loose" || isGenerated(value) || (/^--\S*pass/.test(match[0]) && /\d/.test(value));
        if (group === "typed" && !isTypedAnswer(value)) continue;
        if (span && plausible && !isPlaceholder(value)) spans.push(span);
      }
    }
  }
  return spans;
}

function findNamed(text: string, spans: Span[]): void {
  NAME.lastIndex = 0;
  for (let ending = NAME.exec(text); ending; ending = NAME.exec(text)) {
    const end = NAME.lastIndex;
    AFTER_NAME.lastIndex = end;
    const match = AFTER_NAME.exec(text);
    const { double, single, bare } = match?.indices?.groups ?? {};
    const span = double ?? single ?? bare;
    if (!span) continue;
    let start = ending.index;
    while (end - start < 60 && /[\w.-]/.test(text.charAt(start - 1))) start--;
    const [name, value, sign = ""] = [text.slice(start, end), text.slice(...span), match?.groups?.sign];
    const form: ValueForm = span !== bare ? "quoted" : sign === "=" ? "tight" : sign.includes("=") ? "spaced" : "colon";
    const mayBePunctuated = form !== "quoted" && takesAnyValue(name) && namesSecret(name, value);
    const punctuatedEnd = mayBePunctuated && endOfPunctuated(text, span[0], form === "tight");
    if (punctuatedEnd && punctuatedEnd > span[1]) {
      spans.push([span[0], punctuatedEnd]);
      NAME.lastIndex = punctuatedEnd;
      continue;
    }
    const around = { startsLine: start === 0 || text[start - 1] === "\n", after: text.slice(span[1], span[1] + 8) };
    const isSecret = namesSecret(name, value) && isSecretValue(name, value, form, around);
    if (isSecret) spans.push(span);
    // A long value is not searched again from each name inside it.
    if (isSecret || value.length > 200) NAME.lastIndex = span[1];
  }
}

/** The vaguer names count only with a long generated value. */
function namesSecret(name: string, value: string): boolean {
  if (/pass$/i.test(name))
    return (
      /[_.-]pass$|[a-z]Pass$|^(?:SSH|DB)PASS$/i.test(name) &&
      !/(?:by|com|sur|proxy_|first_|second_|render_?)pass$/i.test(name)
    );
  if (/(?:page|next|continuation|cursor|sync|idempotency|pad|eos|bos)[_.-]?token$/i.test(name)) return false;
  if (SECRET_KEY.test(name) || !/(?:key|key[_.-]?(?:base|data)|auth|signature|sig)$/i.test(name)) return true;
  const vague = /key$/i.test(name)
    ? /^[A-Z0-9_]+_KEY$|^key$/.test(name) && !/PUB|CACHE|IDEMPOTENCY|GPG/.test(name)
    : /auth$|[-&?]sig(?:nature)?$/i.test(name);
  return (
    vague &&
    value.length >= (name === "key" ? 32 : 12) &&
    !/[ ${]/.test(value) &&
    isGenerated(value, true) &&
    (name !== "key" || /^[A-Za-z0-9]+$/.test(value))
  );
}
