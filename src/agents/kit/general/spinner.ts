// The signs of a running turn that agents share.
import { isText, type Line } from "./lines.js";

const BRAILLE = /^(?:─+ )?[\u2801-\u28ff]{1,8}(?: |$)/;
const BAR = /^[■⬝▰▱]{4}/;
const CLOCK = /\((?:[^()]{0,40}[ ·•,])?(?:\d+[hm] ?)*\d+(?:\.\d)?s\b[^()]{0,80}(?:\)|…|$)/;
const STOP_KEY = /(?:^|[\s(⟦[·•])(?:esc(?:ape)?|ctrl\+c)(?: again)?(?: to| twice to)? (?:interrupt|cancel|stop|abort)/i;
const WITH_HINT = /^[^\w\s] \p{Lu}\p{L}+ing\b.{0,60}\((?:esc|ctrl\+c) to \w+\)$|^[✻✽✶✳✢] Waiting for /iu;
const UNDER_WAY = /^[^\w\s●⏺•>❯›-] +\p{Lu}[\p{L}-]+ing(?: [\p{L} ]{1,40})?(?:…|\.\.\.)/u;

/** The status line of a running turn, among the last lines of the conversation. */
export function spinnerAbove(lines: readonly Line[]): string | undefined {
  return lines
    .filter(isText)
    .slice(-4)
    .map(({ text }) => text)
    .findLast(
      (text) =>
        BRAILLE.test(text) ||
        UNDER_WAY.test(text) ||
        WITH_HINT.test(text) ||
        (CLOCK.test(text) && /…|\besc\b|ctrl\+c|tokens/i.test(text)),
    );
}

/** A hint in or below the input that is only shown while a turn runs. */
export function spinnerBelow(lines: readonly Line[]): string | undefined {
  return lines.map(({ text }) => text).find((text) => BRAILLE.test(text) || BAR.test(text) || STOP_KEY.test(text));
}
