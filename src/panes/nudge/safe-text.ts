import type { ScreenDriver } from "../../agents/kit/screen-driver.js";
import { refusal } from "../../text/errors.js";

export const MAX_TEXT_CHARS = 200_000;
/** Gemini CLI 0.72.0 takes an Enter that follows a paste closely for a part of it. */
export const ENTER_DELAY_MS = 300;

/** Text that a paste delivers as text. An escape could end the paste early, and what followed would be live keys. */
export function cleanText(given: string): string {
  const text = given
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .trimEnd();
  const control = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/.exec(text);
  if (control) {
    const code = control[0].charCodeAt(0).toString(16).padStart(4, "0");
    throw refusal(
      "unsafe_text",
      `the text holds the control character U+${code.toUpperCase()}.`,
      "Take it out; to press keys, use keys.",
    );
  }
  if (text === "") throw refusal("usage", "the text is empty.", 'To press Enter alone, use keys "Enter".');
  return text;
}

/** A message that every agent takes as a message. */
export function safeMessage(given: string): string {
  const text = cleanText(given);
  if (/^\s*!/.test(text))
    throw refusal("unsafe_text", 'an agent runs text that starts with "!" as a shell command.', "Start with a word.");
  if (/^\s*&/.test(text))
    throw refusal("unsafe_text", 'some agents hand text that starts with "&" to a remote agent.', "Start with a word.");
  if (/^\s*\//.test(text)) {
    throw refusal(
      "unsafe_text",
      'an agent takes text that starts with "/" for a slash command.',
      "Start with a word, or use command.",
    );
  }
  if (/^\s*(?:exit|quit|:w?q!?)$/i.test(text))
    throw refusal("unsafe_text", "that word alone ends some agents.", "Write a sentence.");
  // A space closes the completion list of a final @path, and keeps a final backslash from turning Enter into a newline.
  const lastWord = text.slice(-500).split(/\s/).at(-1) ?? "";
  return /^[$#:/]|@|\\$/.test(lastWord) ? `${text} ` : text;
}

export function slashCommand(given: string, driver: ScreenDriver | undefined): string {
  const command = cleanText(given).trim().replace(/^\/?/, "/");
  if (!/^\/[\w:-]+(?: [^\n]*)?$/.test(command))
    throw refusal("usage", "a command is one line, such as /compact.", "Correct it.");
  return driver?.spaceAfterCommand ? `${command} ` : command;
}
