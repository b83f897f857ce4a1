import { WatchmateError } from "../../text/errors.js";
import { clip } from "../../text/format.js";

const MAX_KEYS = 100;
const NAMES = "Enter Escape Tab BTab Space BSpace Up Down Left Right Home End PageUp PageDown Delete".split(" ");
/** Each key has one spelling here, so that the policy cannot be passed by another: C-m is Enter. */
const SYNONYMS: Readonly<Record<string, string>> = {
  return: "Enter",
  "c-m": "Enter",
  esc: "Escape",
  "c-[": "Escape",
  "c-i": "Tab",
  "s-tab": "BTab",
  backspace: "BSpace",
  ppage: "PageUp",
  npage: "PageDown",
  dc: "Delete",
};

/** Splits a string such as `Down Enter` or `C-c` into keys. tmux would type a word that it does not know, so none gets through. */
export function parseKeys(given: string): string[] {
  const words = given.split(/\s+/).filter(Boolean);
  if (words.length === 0 || words.length > MAX_KEYS) {
    throw new WatchmateError(
      "usage",
      `keys holds ${words.length} keys; it takes 1 to ${MAX_KEYS}.`,
      "Use text for a message.",
    );
  }
  return words.map((word) => {
    const key = canonical(word);
    if (key) return key;
    throw new WatchmateError(
      "usage",
      `"${clip(word, 40)}" is not a key.`,
      `Separate keys with spaces. A key is one character, C-x, M-x, S-Left, F1 to F12, or ${NAMES.join(", ")}. Use text for words.`,
    );
  });
}

function canonical(word: string): string | undefined {
  if (/^[^\p{C}]$/u.test(word)) return word;
  const name = word
    .toLowerCase()
    .replace(/^(?:ctrl[+-]|\^)/, "c-")
    .replace(/^alt[+-]/, "m-")
    .replace(/^shift[+-]/, "s-");
  const named = (text: string): string | undefined => NAMES.find((each) => each.toLowerCase() === text);
  if (Object.hasOwn(SYNONYMS, name)) return SYNONYMS[name];
  if (/^(?:[cm]-[a-z]|f(?:[1-9]|1[0-2]))$/.test(name)) return name.charAt(0).toUpperCase() + name.slice(1);
  const [, modifier, arrow = ""] = /^([cms])-(up|down|left|right)$/.exec(name) ?? [];
  return modifier ? `${modifier.toUpperCase()}-${named(arrow)}` : named(name);
}
