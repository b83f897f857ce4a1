// A key legend is told by the keys that it names, since the words around them change from release to release.

const ENTER = /\b(?:enter|return)\b|[⏎↵↩]/i;
const ESCAPE = /\besc(?:ape)?\b/i;
const MOVES = /[↑↓⇆⇅↕▲▼]|←\/?→|\barrows?\b|\bup\/down\b/i;
const OTHER_KEYS = /\b(?:tab|space|ctrl\+\w)\b/i;
const CHOOSING = /\b(?:select|choose|pick|navigate|nav|confirm|toggle|move|amend)/i;
const COMPOSING = /\b(?:send|new ?line|history|queue|steer|follow-up|shortcuts|commands)/i;

export function namesKey(text: string): boolean {
  return [ENTER, ESCAPE, MOVES, OTHER_KEYS].some((key) => key.test(text));
}

export function namesEscape(text: string): boolean {
  return ESCAPE.test(text);
}

export function namesChoosing(text: string): boolean {
  return CHOOSING.test(text);
}

/** Whether the keys that a line names are those of a dialog, and not those of an input box. */
export function isDialogLegend(text: string): boolean {
  const keys = [ENTER, ESCAPE, MOVES, OTHER_KEYS].filter((key) => key.test(text)).length;
  if (keys === 0 || text.length > 200) return false;
  if (COMPOSING.test(text)) return CHOOSING.test(text) && keys > 1;
  if (/interrupt/i.test(text) && !ENTER.test(text)) return false;
  return (
    CHOOSING.test(text) || (ESCAPE.test(text) && keys > 1) || /^(?:press|hit) (?:enter|return)\b/i.test(text.trim())
  );
}
