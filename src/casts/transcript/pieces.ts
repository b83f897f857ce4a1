/** A stretch of a row that is followed on its own: a side panel does not move with the text beside it. */
export interface Piece {
  /** What is shown, without borders and spinners. */
  text: string;
  /** Its identity: the text without an indicator that blinks or changes while the line stays the same. */
  key: string;
  /** Where it starts in its line. */
  offset: number;
}

/** Box drawing, blocks, braille, icon fonts and the cells of progress bars. */
const DRAWING = String.raw`\u2500-\u259f\u2800-\u28ff\ue000-\uf8ff⬝■▰▱⛀⛁⛝⛶\u23ba-\u23bd`;
/** Words with gaps of at most three spaces between them. */
const STRETCH = new RegExp(String.raw`[^\s${DRAWING}]+(?:\s{1,3}[^\s${DRAWING}]+)*`, "g");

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

const NONE: readonly Piece[] = [];

/** Cuts a line at rules and wide gaps, and leaves out what only decorates. */
export function cutIntoPieces(line: string): readonly Piece[] {
  if (line === "") return NONE;
  const pieces: Piece[] = [];
  STRETCH.lastIndex = 0;
  for (let match = STRETCH.exec(line); match; match = STRETCH.exec(line)) {
    const piece = toPiece(match[0], match.index);
    if (piece) pieces.push(piece);
  }
  return pieces;
}

function toPiece(stretch: string, offset: number): Piece | undefined {
  if (!READABLE.test(stretch)) {
    const meaningful = stretch.length <= MAX_SYMBOL_CHARS && MEANINGFUL_SYMBOLS.test(stretch);
    return meaningful ? { text: stretch, key: stretch, offset } : undefined;
  }
  let text = stretch.replaceAll("\u00a0", " ");
  if (text.charCodeAt(1) === 0x20) text = text.replace(SPINNER, "");
  if (text.includes("…") || text.includes("esc to ")) text = text.replace(TIMER, "");
  const key = text.charCodeAt(1) === 0x20 ? text.replace(INDICATOR, "") : text;
  return key === "" || (key.length < 24 && BUSY.test(key)) ? undefined : { text, key, offset };
}

/** The letters of the living scripts, near enough. `\p{L}` takes several times as long. */
const LETTERS = String.raw`a-zA-Z\u00c0-\u00d6\u00d8-\u1fff\u3040-\ud7ff\uf900-\ufdff`;
const NOT_LETTERS = new RegExp(`[^${LETTERS}]+`, "g");
const NOT_WORDS = new RegExp(`[^0-9${LETTERS}]+`, "g");

/** What stays the same while a counter, a timer or a progress bar runs. */
export function shapeOf(key: string): string {
  return key.replace(NOT_LETTERS, "");
}

/** What stays the same when text is wrapped or styled anew. */
export function essenceOf(text: string): string {
  return text.replace(NOT_WORDS, "");
}

/** The outcome of a test or a command, which is news each time that it is shown. */
export function isVerdict(text: string): boolean {
  return /[✗✘✖]|\b(?:fail(?:ed|ing|ures?|s)?|errors?|pass(?:ed|ing)?|not ok)\b/i.test(text);
}
