// The signs of a running turn that agents share.
import { isText, type Line } from "./lines.js";

const BRAILLE = /^(?:─+ )?[\u2801-\u28ff]{1,8}(?: |$)/;
const BAR = /^[■⬝▰▱]{4}/;
const CLOCK = /\((?:[^()]{0,40}[ ·•,])?(?:\d+[hm] ?)*\d+(?:\.\d)?s\b[^()]{0,80}(?:\)|…|$)/;
const STOP_KEY = /(?:^|[\s(⟦[·•])(?:esc(?:ape)?|ctrl\+c)(?: again)?(?: to| twice to)? (?:interrupt|cancel|stop|abort)/i;
const WITH_HINT = /^[^\w\s] \p{Lu}\p{L}+ing\b.{0,60}\((?:esc|ctrl\+c) to \w+\)$|^[✻✽✶✳✢] Waiting for /iu;
const UNDER_WAY = /^[^\w\s●⏺•>❯›-] +\p{Lu}[\p{L}-]+ing(?: [\p{L} ]{1,40})?(?:…|\.\.\.)/u;
const MAX_LINES_BELOW = 20;

/** The status line of a running turn, among the last lines of the conversation. */
export function spinnerAbove(lines: readonly Line[]): string | undefined {
  const texts = lines.filter(isText);
  const near = texts
    .slice(-4)
    .findLast(({ text }) => [BRAILLE, UNDER_WAY, WITH_HINT].some((sign) => sign.test(text)) || hasClock(text));
  // A task list or queued messages may stand below it. Quoted text is indented.
  const heads = texts.slice(-MAX_LINES_BELOW).filter(({ column }) => column === 0);
  return (near ?? heads.slice(-2).findLast(({ text }) => /\ds\b/.test(text) && STOP_KEY.test(text)))?.text;
}

function hasClock(text: string): boolean {
  return CLOCK.test(text) && /…|\besc\b|ctrl\+c|tokens/i.test(text);
}

/** A hint in or below the input that is only shown while a turn runs. */
export function spinnerBelow(lines: readonly Line[]): string | undefined {
  return lines.map(({ text }) => text).find((text) => BRAILLE.test(text) || BAR.test(text) || STOP_KEY.test(text));
}
