import { wordsIn } from "../../text/word-set.js";

export interface Options {
  operands: string[];
  /** Each flag as it was given, with `-rf` as `-r` and `-f` besides. */
  flags: string[];
  /** Whether one of these flags was given. They are written with spaces between them. */
  has(flags: string): boolean;
  values(flags: string): string[];
}

/** `valued` lists the flags that take a value. With `stop`, all from the first operand on are operands, as for a wrapper. */
export function parseOptions(args: readonly string[], valued = "", stop = false): Options {
  const takesValue = wordsIn(valued);
  const given: { flag: string; value?: string | undefined }[] = [];
  let operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (arg === "--" || (stop && !/^-./.test(arg))) {
      operands = operands.concat(args.slice(arg === "--" ? at + 1 : at));
      break;
    }
    const [, flag = arg, attached] = /^(-[^=]*)=(.*)$/s.exec(arg) ?? [];
    if (!/^-./.test(arg)) operands.push(arg);
    else if (arg.startsWith("--") || takesValue.includes(flag))
      given.push({ flag, value: attached ?? (takesValue.includes(flag) ? args[++at] : undefined) });
    else {
      if (arg.length > 2) given.push({ flag, value: attached });
      const letters = [...arg.slice(1, 40)];
      const last = letters.findIndex((letter) => takesValue.includes(`-${letter}`));
      given.push(...letters.slice(0, last < 0 ? undefined : last).map((letter) => ({ flag: `-${letter}` })));
      if (last >= 0) given.push({ flag: `-${letters[last]}`, value: arg.slice(last + 2) || args[++at] });
    }
  }
  const matching = (flags: string) => {
    const wanted = wordsIn(flags);
    return given.filter(({ flag }) => wanted.some((name) => means(flag, name)));
  };
  return {
    operands,
    flags: given.map(({ flag }) => flag),
    has: (flags) => matching(flags).length > 0,
    values: (flags) => matching(flags).flatMap(({ value }) => value ?? []),
  };
}

/** git and the GNU tools take the start of a long option for the whole. A start that is a word of its own is another option. */
function means(given: string, name: string): boolean {
  return (
    given === name ||
    (given.length > 2 && given.startsWith("--") && name.startsWith(given) && name[given.length] !== "-")
  );
}
