// Choices that stand on one line: a row of buttons, or a question that takes a letter.
import { isConsent, startsLikeRefusal } from "../labels.js";
import { namesKey } from "../legend.js";
import { styleAt } from "../rows.js";
import type { ParsedOption } from "../screen-reading.js";
import { isText, type Line, oddOneOut } from "./lines.js";
import type { Choices } from "./lists.js";

const BETWEEN_BUTTONS = /\s{2,}|\s[|/·•]\s|[│┃║]|\s(?=[[(]\w[\])] )/;
const DECORATION = /^[^\p{L}[(]*(?:[[(]\w[\])] +)?[[(]? ?| ?(?:[[(]\w{1,5}[\])]|\])$/gu;
const LETTERS = /(?:[[(]y(?:es)?\/no?(?:\/\w{1,10}){0,4}[\])]|\(y\)es ?\/ ?\(n\)o\b[^?]{0,80})[?:]?\s?\w{0,3}$/i;

/** The lowest row of buttons. */
export function findButtons(lines: readonly Line[]): Choices | undefined {
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index];
    const choices = line && isText(line) ? buttonsIn(line, index) : undefined;
    if (choices) return choices;
  }
  return undefined;
}

function buttonsIn({ row, text }: Line, index: number): Choices | undefined {
  const parts = text.split(BETWEEN_BUTTONS).map((part) => part.trim().replace(DECORATION, ""));
  const first = parts.findIndex((part) => isConsent(part));
  const labels = first < 0 ? [] : parts.slice(first).filter((part) => /^\p{L}.{0,30}$/u.test(part) && !namesKey(part));
  if (labels.length > 6 || labels[0] !== parts[first] || !labels.slice(1).some(startsLikeRefusal)) return undefined;
  let from = 0;
  const looks = labels.map((label) => {
    const at = row.text.indexOf(label, from);
    from = at + label.length;
    const { background, inverse } = styleAt(row, at + 1);
    return `${background} ${inverse}`;
  });
  const selected = oddOneOut(looks);
  const options = labels.map((label, at): ParsedOption => ({ label, selected: at === selected }));
  return { options, choice: "horizontal", start: index, end: index + 1, highlighted: new Set(looks).size > 1 };
}

/** A question on the last lines that waits for `y` or `n`. A bare prompt may follow it, and it may have wrapped. */
export function findLetterPrompt(lines: readonly Line[]): Choices | undefined {
  const end = lines.findLastIndex((line) => isText(line) && !/^\S{0,2}>$/.test(line.text)) + 1;
  const last = lines.slice(Math.max(0, end - 2), end).map(({ text }) => text);
  if (![last.join(" "), last.join("")].some((text) => LETTERS.test(text.slice(-300)))) return undefined;
  const options = [
    { label: "Yes", selected: false, keys: ["y", "Enter"] },
    { label: "No", selected: false, keys: ["n", "Enter"] },
  ];
  return { options, choice: "vertical", start: end, end: lines.length, highlighted: false, byLetter: true };
}
