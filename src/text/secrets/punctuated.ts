// A bare value ends at shell syntax, so that a command after it stays readable. But a password may hold such signs too.

/** Up to a blank, a closing quote, or the next `name=` of a query or a connection string. */
const WORD = /(?![$<{[])(?:(?![;&][A-Za-z_][\w ]{1,30}=)[^\s"'`\\]|(?<=\w)["'](?=[A-Za-z0-9])){6,128}/y;
const SHELL_SIGN = /[;&|<>()"']/;
/** A call, a generic type, an operator of two signs, a substitution or a closing tag. */
const CODE =
  /^[&*!]?[\w.:$!?-]+(?:[(<[].*[)>\]][!?]?|[(<]|\(["'\w.]*)$|^[a-z_][a-z\d_.]{3,}\([^)]*$|[)>]\.|&&|\|\||[=-]>|\$[({]|<\//;
/** A word, a path or a file name. */
const PROGRAM = /^[a-z_.-]{4,}\)?$|\/|\.[a-z]{2,4}$/;

/**
 * The end of a password with shell punctuation that starts at `start`, if that is what stands there. `inShell` says that
 * the assignment is also valid in a shell, where what follows a sign may be a command.
 */
export function endOfPunctuated(text: string, start: number, inShell: boolean): number | undefined {
  WORD.lastIndex = start;
  const word = WORD.exec(text)?.[0] ?? "";
  const value = word.replace(word.includes("(") ? /[;,]+$/ : /[;,&|)]+$/, "");
  if (!SHELL_SIGN.test(value) || !/\d|[!@#^*]./.test(value) || CODE.test(value)) return undefined;
  const endsLine = /^[ \t│]*(?:$|[\r\n#])/.test(text.slice(start + word.length, start + word.length + 200));
  const rest = value.split(/[;&|<>(]+/).slice(1);
  const mayHideCommand = endsLine
    ? inShell && (rest.some((piece) => PROGRAM.test(piece)) || /^[^;&|]+[;&|][a-z]{2,3}$/.test(value))
    : rest.some((piece) => /^[a-z._~/][^A-Z!@#^]*$|^[A-Z_]+=/.test(piece));
  return mayHideCommand ? undefined : start + value.length;
}
