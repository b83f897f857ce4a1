import type { TranscriptLine } from "../../transcript/store.js";

const QUESTION = /^[?◆] \S|^(?:Select|Choose|Pick)\b|^\p{Lu}.*\?$/u;
const POINTER = /^[❯›>●◉] /;
const MAX_MENU_LINES = 15;
/** A menu is drawn at once, and a person takes longer than this to type a prompt. */
const DRAWING_SECONDS = 0.2;

/** Tells the selected row of a menu from a prompt or a message, which have the same signs. */
export class Menus {
  private question: TranscriptLine | undefined;
  private previous: TranscriptLine | undefined;

  /** Call for each line in turn. `isOutput` says that the line is no part of a conversation. */
  isRow(line: TranscriptLine, text: string, isOutput: boolean): boolean {
    const { question, previous } = this;
    this.previous = line;
    if (isOutput && QUESTION.test(text)) this.question = line;
    if (!POINTER.test(text)) return false;
    const cameWith = (other: TranscriptLine | undefined): other is TranscriptLine =>
      other !== undefined && line.time - other.time <= DRAWING_SECONDS && line.line - other.line <= MAX_MENU_LINES;
    if (!cameWith(question)) return false;
    // A bullet is a radio button only among other rows, or straight below the question.
    return !/^[●◉]/.test(text) || previous === question || /^ *[○◯] /.test(previous?.text ?? "");
  }
}
