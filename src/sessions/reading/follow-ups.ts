// What a prompt does to the one before it. A log does not record this, so it is read from the words.
import type { LogMessage, LogStep } from "../model.js";

const WITHDRAWAL =
  /^.{0,40}?\b(?:never ?mind|nvm|(?:forget|scrap|scratch|cancel|disregard) (?:about |the |my )?([\p{L}-]+)|ignore (that|my last))\b/iu;
const GO_ON =
  /^(?:(?:sorry|oops|ok(?:ay)?|yes|please|now)[,.! ]+)*(?:continue|go (?:on|ahead)|carry on|keep going|proceed|resume|retry|try again|weiter|contin[uú]a|続け|続き|继续|계속|продолж)/i;

/** Whether it takes up an interrupted request again. */
export function resumes(prompt: LogMessage): boolean {
  return GO_ON.test(prompt.text);
}

/** "Never mind" takes back the last request. "Forget Redis" does so when that request named Redis. */
export function withdraws(prompt: LogMessage, previous: LogStep): boolean {
  const match = WITHDRAWAL.exec(prompt.text);
  if (!match || previous.mark === "inherited" || /(?:n't|n’t|dont|not|never) forget/i.test(match[0])) return false;
  const subject = (match[1] ?? "that").toLowerCase();
  if (/^(?:that|it|this|last|previous)$/.test(subject)) return true;
  return previous.mark === "interrupted" && previous.text.toLowerCase().includes(subject);
}
