import { wordSet } from "../word-set.js";

// A name such as `token` stands in code far more often than before a secret, so the value is judged too.

/** How a value is given: `NAME=value` as in a shell, in quotes, or after a colon or a spaced `=` as in code and prose. */
export type ValueForm = "tight" | "quoted" | "colon" | "spaced";

const PLACEHOLDER =
  /^(?:true|false|null|nil|none|undefined|yes|no|[*x.…•_-]+|your[_ -].*|.*[_-]here|\[REDACTED\].*|%\(?\w+\)?s?|@\w+@|env:\w+)[,.]?$/i;
const PASSWORD_NAME = /pass(?:word|wd|phrase)?$|pwd$/i;
/** Names that stand for nothing but a secret, unlike a bare `token`, `secret` or `key`. */
const SURE_NAME =
  /(?:(?:api|secret|private|secret_?access)[_.-]?key|client[_.-]?secret|(?:access|auth|api|refresh)[_.-]?token)$/i;
const NAME_WORD = /pass(?:w|ph)|pwd|secret|token|key|credential/i;
const TOKEN_NAME = /(?:token|secret)$/i;
/** What types, schemas and messages say of a secret. */
const COMMON_WORDS = wordSet(`
  string str text required optional password hidden secret boolean number unknown incorrect invalid missing expired
  changed accepted redacted encrypted disabled enabled provided something undefined authentication varchar nullable
  include omit failed skipped cancelled
`);
/** A word with a number, as people make up passwords. */
const MADE_UP = /^(?=.{6})[A-Za-z]{3,}\d+[!?]?$/;

/** Whether a value after this name may be one that a person chose. */
export function takesAnyValue(name: string): boolean {
  return PASSWORD_NAME.test(name) || SURE_NAME.test(name) || TOKEN_NAME.test(name);
}

/** Whether the word after a prompt for a secret is the user's answer, and not the program's remark. */
export function isTypedAnswer(value: string): boolean {
  return !COMMON_WORDS.has(value.toLowerCase().replace(/[.!]$/, "")) && !/^[([<~/$]|^[•●*]+$|:\/\//.test(value);
}

/** Whether `value` is a secret, given that it follows `name`. `after` is the text that follows it. */
export function isSecretValue(
  name: string,
  value: string,
  form: ValueForm,
  { startsLine, after }: { startsLine: boolean; after: string },
): boolean {
  if (isPlaceholder(value) || value.toLowerCase() === name.toLowerCase()) return false;
  const isPassword = PASSWORD_NAME.test(name) && !/^(?:old)?pwd$/i.test(value.startsWith("/") ? name : "");
  const isVariable = !/[a-z]/.test(name);
  if (/^(?:~|\.{1,2})?\/[\w.-]*(?:\/|$)/.test(value) && !isGenerated(value.replaceAll("/", "-"), true)) return false;
  if (/^\w+:\/\/|^arn:|^[~^>=]*v?\d+\.\d+\.[\dx]+\S*$/.test(value)) return false;
  const isSure = isPassword || SURE_NAME.test(name) || (isVariable && /(?:SECRET|TOKEN)$/.test(name));
  const isMadeUp = takesAnyValue(name) && MADE_UP.test(value) && !isType(value) && !NAME_WORD.test(value);
  const endsLine = /^ *(?:$|\r?\n|#)/.test(after);
  if (form === "quoted") {
    if (isProse(value) || /^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return false;
    if (!isVariable && NAME_WORD.test(value) && /^[A-Za-z]+(?:[ _.-][A-Za-z]+)*:?$/.test(value)) return false;
    return isSure ? value.length > 2 : isMadeUp || (!value.includes(" ") && isGenerated(value));
  }
  if ((/^[([]/.test(after) && !value.endsWith("$")) || isReference(value, isVariable && form === "tight")) return false;
  if (form === "tight") {
    const inCall = /^[A-Za-z_]+,?$/.test(value) && (after.startsWith(")") || value.endsWith(","));
    if (inCall) return false;
    if (isMadeUp && !after.startsWith(")")) return true;
    if (startsLine && endsLine && takesAnyValue(name) && value.length >= 6 && isTypedAnswer(value)) return true;
    return isPassword || (isSure && isVariable) || isGenerated(value) || (isSure && /\d/.test(value));
  }
  const bare = value.replace(/[,.]$/, "");
  if (bare.length < 6) return false;
  if (/^[\d.,]+[a-z]{0,2}$/i.test(bare)) return isPassword && /^\d+$/.test(bare);
  if (isGenerated(bare) || (isPassword && /\d|[!@#^*+]./.test(bare) && !isType(bare))) return true;
  // An assignment in code is mostly indented, and a line of an INI file is not.
  if (isMadeUp && endsLine && (form === "colon" ? /^[a-z]/.test(value) : startsLine)) return true;
  // A plain word counts only as the whole value of a line of YAML.
  const isWhole = form === "colon" && bare === value && endsLine;
  return isWhole && (isPassword || (isSure && isVariable)) && /^[a-z-]+$/.test(bare) && !COMMON_WORDS.has(bare);
}

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value.slice(0, 200));
}

/** It does not read as words, with perhaps a short number or a version after some of them. */
export function isGenerated(value: string, longOnly = false): boolean {
  if (value.length < 6 || isType(value)) return false;
  if (/^[\da-f]{8}-[\da-f]{4}-/i.test(value)) return true;
  return value
    .slice(0, 500)
    .split(/[_.:,-]/)
    .some((piece) => {
      if (piece.length < (longOnly ? 12 : 6) || /^\d{1,15}$/.test(piece)) return false;
      if (/\d/.test(piece))
        return (
          piece.length > 24 ||
          !/^[A-Z]?[A-Za-z][a-z]+(?:[A-Z][a-z]+)*(?:V?\d{1,2}|256|512)(?:[A-Z][a-z]{2,})*$/.test(piece)
        );
      const humps = piece.match(/[A-Z]/g)?.length ?? 0;
      return (
        /[!@#^*+]./.test(piece) ||
        (piece.length >= 16 && /[a-z]/.test(piece) && humps * 3 > piece.length) ||
        /[a-z]{24}|[A-Z]{24}/.test(piece)
      );
    });
}

function isType(value: string): boolean {
  return /^(?:(?:Big)?(?:Ui|I|i|ui)nt\d+\w*|Float\d+\w*|[a-z]*[A-Z]\w{0,30}\[\]|bytes\d+)$/.test(value);
}

/** A variable, a field or a path in code, such as `reply.token`, `db_password` or `Config::KEY`. */
function isReference(value: string, inShell: boolean): boolean {
  const name = value.slice(0, 200).replace(/[,!?]+$/, "");
  if (/^[*&@:]?[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)*\[/.test(name)) return true;
  if (
    !/^[*&@:]?[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)*$/.test(name) ||
    isGenerated(name.replace(/^\W|[?!>]/g, ""))
  )
    return false;
  return /\.|::|->/.test(name) || (!inShell && NAME_WORD.test(name) && !/\d{2}/.test(name));
}

function isProse(value: string): boolean {
  const words = value.split(" ");
  return words.length > 2 && (NAME_WORD.test(value) || /^[A-Z][a-z]+ [a-z]+ [a-z]+|[.:!?]$/.test(value));
}
