import type { RowPiece } from "./pieces.js";

/** One stay of a piece of text on the screen. */
export interface ShownPiece extends RowPiece {
  /** Counts up in order of appearance. */
  readonly order: number;
  readonly seconds: number;
  /** When it, or the text that grew into it, appeared. */
  since: number;
  /** Where its pane lay on the screen. Empty when the screen was not split. */
  readonly place: string;
  /** A `footer` lies below an agent's input, and is taken for interface unless it scrolls off or rises above it. */
  role: "content" | "interface" | "footer";
  /** The pieces that arrived on its line along with it, itself among them. */
  readonly row: ShownPiece[];
  /** It lies in the right part of the screen, where side panels are. */
  readonly farRight: boolean;
  /** The piece that starts its line, when that was there before it. */
  label: string | undefined;
  /** The index of its line in the latest frame. */
  line: number;
  /** It has moved up with other text, as content does and a status bar does not. */
  movedUp: boolean;
  /** It came about by a change at the cursor. */
  typed: boolean;
  /** It stood in an agent's input box, and has not been seen in the conversation. Once false, it stays so. */
  unsent: boolean | undefined;
  /** It took the place of the same text with other digits. */
  counts: boolean;
  /** What `shapeOf` gave, once it has been asked. */
  shape: string | undefined;
  /** A `repaint` shows what the transcript holds already. */
  status: "open" | "kept" | "dropped" | "repaint";
}

/** How a shown piece ended: off the top, with the whole screen, or overwritten where it stood. */
export type Exit = "scrolled" | "wiped" | "erased";

/** What changed from one frame to the next. */
export interface Change {
  added: ShownPiece[];
  /** Those that went without scrolling off. */
  gone: ShownPiece[];
  /** Those that scrolled off. Some may also be among `added`. */
  scrolled: ShownPiece[];
  /** How many pieces moved down, as they do when a program scrolls back. */
  movedDown: number;
  /** All that the frame holds, line by line, beginning with the lines that scrolled out. */
  lines: readonly (readonly ShownPiece[])[];
  /** The cursor's line in the frame before, counted as the lines of `gone` are. */
  previousCursorLine: number;
}

/** A map that forgets its older half when it is full. */
export class RecentMap<Value> {
  private young = new Map<string, Value>();
  private old = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  get(key: string): Value | undefined {
    return this.young.get(key) ?? this.old.get(key);
  }

  set(key: string, value: Value): void {
    if (this.young.size * 2 >= this.capacity) [this.old, this.young] = [this.young, new Map()];
    this.young.set(key, value);
  }
}
