/** A stretch of a row that is followed on its own: a side panel does not move with the text beside it. */
export interface RowPiece {
  /** What is shown, without borders and spinners. */
  text: string;
  /** Its identity: the text without an indicator that blinks or changes while the line stays the same. */
  key: string;
  /** Where it starts in its line. */
  offset: number;
}

const SPACE = 1;
const DRAWING = 2;
/** Spaces, and what only draws: boxes, blocks, braille, icon fonts, and the cells of progress bars and gauges. */
const KINDS = new Uint8Array(0x10000)
  .fill(DRAWING, 0x2500, 0x25a1)
  .fill(DRAWING, 0x2800, 0x2900)
  .fill(DRAWING, 0xe000, 0xf900)
  .fill(DRAWING, 0x23ba, 0x23be)
  .fill(SPACE, 0x2000, 0x200b);
for (const glyph of "⬝▰▱⛀⛁⛝⛶") KINDS[glyph.charCodeAt(0)] = DRAWING;
for (const space of " \u00a0\u2028\u2029\u202f\u3000") KINDS[space.charCodeAt(0)] = SPACE;
const GAP_CHARS = 4;

const SPINNER = /^[·✢✳✶✻✽∗◐◓◑◒◴◷◶◵◜◝◞◟⊶⊷] +/;
/** Bullets of tool calls, prompts, selection pointers and ticks. A cross is not among them: it makes the line another one. */
const INDICATOR = /^(?:[●⏺•◦○∙✦✓✔❯›>$*⎿?]|o ) +/;
/**
 * The timer of a status line: `(3s · ↓ 12 tokens)` in Claude Code 2.1, `(3s • esc to interrupt)` in Codex 0.177,
 * `(esc to cancel, 3s)` in Gemini CLI.
 */
const TIMER =
  /(?:(?<=…) \((?:\d+[hms]\b|running |thinking)| ?\((?:\d+[hms] ){0,3}(?:[•·] )?esc to (?:interrupt|cancel)).*$/;
/** What is left of such a line when it says nothing but that the agent is busy. */
const BUSY = /^(?:[\p{L}'-]+…|Working(?:\.{3})?|Thinking\.{3})$/u;
const READABLE = /[\p{L}\p{N}]/u;
/** Without a letter or digit, only closing code, ticks, crosses and emoji mean anything. */
const MEANINGFUL_SYMBOLS = /^(?:[+-]? {0,3}[()[\]{}<>;,`'"]*[()[\]{}`][;,]?|[✓✔✗✘✖×]+|\p{Emoji_Presentation}+)$/u;
const MAX_SYMBOL_CHARS = 40;

const NONE: readonly RowPiece[] = [];

/** Cuts a line at rules and wide gaps, and leaves out what only decorates. */
export function cutIntoPieces(line: string): readonly RowPiece[] {
  if (line === "") return NONE;
  const pieces: RowPiece[] = [];
  for (let at = 0; at < line.length; at++) {
    if (KINDS[line.charCodeAt(at)] !== 0) continue;
    const start = at;
    let end = at + 1;
    for (at++; at < line.length && at - end < GAP_CHARS; at++) {
      const kind = KINDS[line.charCodeAt(at)];
      if (kind === DRAWING) break;
      if (kind === 0) end = at + 1;
    }
    const piece = toPiece(line.slice(start, end), start);
    if (piece) pieces.push(piece);
    at--;
  }
  return pieces;
}

function toPiece(stretch: string, offset: number): RowPiece | undefined {
  if (!READABLE.test(stretch)) {
    const meaningful = stretch.length <= MAX_SYMBOL_CHARS && MEANINGFUL_SYMBOLS.test(stretch);
    return meaningful ? { text: stretch, key: stretch, offset } : undefined;
  }
  let text = stretch.includes("\u00a0") ? stretch.replaceAll("\u00a0", " ") : stretch;
  if (startsWithSign(text)) text = text.replace(SPINNER, "");
  if (text.includes("…") || text.includes("esc to ")) text = text.replace(TIMER, "");
  const key = startsWithSign(text) ? text.replace(INDICATOR, "") : text;
  return key === "" || (key.length < 24 && BUSY.test(key)) ? undefined : { text, key, offset };
}

function startsWithSign(text: string): boolean {
  return text.length > 1 && text.charCodeAt(1) === 0x20;
}

/** The letters of the living scripts, near enough. `\p{L}` takes several times as long. */
const LETTERS = String.raw`a-zA-Z\u00c0-\u00d6\u00d8-\u1fff\u3040-\ud7ff\uf900-\ufdff`;
const HASH = /\b[0-9a-f]{7,64}\b/g;
const NOT_LETTERS = new RegExp(`[^${LETTERS}]+`, "g");
const NOT_WORDS = new RegExp(`[^0-9${LETTERS}]+`, "g");

/** What stays the same while a counter, a timer, a hash or a progress bar runs. */
export function shapeOf(piece: RowPiece & { shape: string | undefined }): string {
  piece.shape ??= piece.key.replace(HASH, "").replace(NOT_LETTERS, "");
  return piece.shape;
}

/** What stays the same when text is wrapped or styled anew. */
export function alphanumerics(text: string): string {
  return text.replace(NOT_WORDS, "");
}

/** The outcome of a test or a command, which is news each time that it is shown. */
export function isVerdict(text: string): boolean {
  return /[✗✘✖]|\b(?:fail(?:ed|ing|ures?|s)?|errors?|pass(?:ed|ing)?|not ok)\b/i.test(text);
}
