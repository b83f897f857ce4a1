import type { Looks } from "../looks.js";
import type { Frame } from "./frames.js";
import type { InputBoxLines } from "./input-box.js";
import { RecentMap, type ShownPiece } from "./shown-piece.js";

const MAX_BANNER_LINES = 30;
const MAX_TESTED_CHARS = 400;
/** Shorter text is the same as a banner's by chance. */
const MIN_KNOWN_CHARS = 14;
const COMMAND_INPUT = /^[│┃ ]*[>❯›]? *\/[\w:-]*(?: \S*)?[\s│]*$/;
const COMPLETION = /^[│┃ ]*[>❯›]? *\/[\w:-]+ {2,}\S/;
const MAX_COMPLETION_LINES = 24;

/** Tells an agent's banners, status bars, placeholders and completion lists from the conversation. */
export class InterfaceText {
  /** The text of banners, which may be drawn again without their first row. */
  private readonly known = new RecentMap<true>(2000);

  constructor(private readonly looks: Looks) {}

  /** Gives the new pieces their role, and a prompt sign to input that has none. */
  mark(added: readonly ShownPiece[], box: InputBoxLines | undefined, frame: Frame): void {
    if (added.length === 0) return;
    const { lines, cursorLine } = frame;
    const { interfaceRow, interfaceText, inputRow } = this.looks;
    const completions = box ? completionsAbove(box, lines) : Number.POSITIVE_INFINITY;
    const banners = this.bannerLines(added, frame);
    for (const shown of added) {
      const line = shown.line + frame.scrolledOut;
      const row = lines[line] ?? "";
      if (banners.has(line) && shown.key.length >= MIN_KNOWN_CHARS) this.known.set(shown.key, true);
      if (
        banners.has(line) ||
        (box && line >= completions && line < box.first) ||
        (row.length <= MAX_TESTED_CHARS && (interfaceText.test(shown.key) || interfaceRow.test(row))) ||
        (/^ ?[│▐▝]/.test(row) && this.known.get(shown.key))
      )
        shown.role = "interface";
      else if (box?.hasFooter && line >= box.below) shown.role = "footer";
      else if (line === cursorLine && shown.text === shown.key && shown.row[0] === shown && !shown.label) {
        const hasNoSign = line === box?.first && shown.offset <= 1;
        if (hasNoSign || inputRow.test(row)) shown.text = `> ${shown.key}`;
      }
    }
  }

  /** A banner's rows may arrive one by one, so its start is also looked for in the block above the first new row. */
  private bannerLines(added: readonly ShownPiece[], { lines, scrolledOut }: Frame): Set<number> {
    const found = new Set<number>();
    let tested = -1;
    for (const shown of added) {
      const line = shown.line + scrolledOut;
      let from = line;
      while (from > tested + 1 && line - from < 3 && lines[from - 1]?.trim()) from--;
      for (let at = Math.max(from, tested + 1); at <= line; at++) {
        const row = lines[at] ?? "";
        if (row.length <= MAX_TESTED_CHARS && this.looks.banner.test(row))
          for (const each of blockFrom(at, lines)) found.add(each);
      }
      tested = line;
    }
    return found;
  }
}

/** The rest of a box, or else the rows up to a blank one, a rule or the start of a message. */
function* blockFrom(start: number, lines: readonly string[]): Generator<number> {
  const goesOn = /^ *[│╭]/.test(lines[start] ?? "") ? /^ *│/ : /^(?: {2,}[^\s⎿▸⌕✓✔]| *\d\. | *[▀-▟])/;
  yield start;
  for (let at = start + 1; at < start + MAX_BANNER_LINES && goesOn.test(lines[at] ?? ""); at++) yield at;
}

/** The first line of a list of commands that has opened above the input. */
function completionsAbove({ first }: InputBoxLines, lines: readonly string[]): number {
  let top = first;
  if (!COMMAND_INPUT.test(lines[first] ?? "")) return top;
  for (let at = first - 1; at >= Math.max(0, first - MAX_COMPLETION_LINES) && top - at <= 4; at--)
    if (COMPLETION.test(lines[at] ?? "")) top = at;
  return top;
}
