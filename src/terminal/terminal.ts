import { control, escapeSequence } from "./controls.js";
import { csi } from "./csi.js";
import { type Handler, Parser } from "./parser.js";
import { print } from "./print.js";
import { type Observer, Screen } from "./screen.js";

const UNOBSERVED: Observer = { leaving: () => {}, beforeWipe: () => {} };

/** A terminal that keeps text alone: no colours, no scrollback, no replies and no I/O. */
export class Terminal {
  readonly screen: Screen;
  private readonly parser: Parser;
  /** The first half of a surrogate pair that ended the last write. */
  private held = "";

  constructor(cols: number, rows: number, observer = UNOBSERVED) {
    // A wide character needs two columns.
    this.screen = new Screen(Math.max(2, cols), rows, observer);
    this.parser = new Parser(new ScreenHandler(this.screen));
  }

  write(output: string): void {
    const text = this.held + output;
    const split = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
    this.held = split ? text.slice(-1) : "";
    this.parser.write(split ? text.slice(0, -1) : text);
  }

  resize(cols: number, rows: number): void {
    this.screen.resize(Math.max(2, cols), rows);
  }

  /** What is on the screen, with rows that ran over the edge joined. */
  lines(): string[] {
    const lines: string[] = [];
    for (const { text, wrapped } of this.screen.grid.rows) lines.push(wrapped ? (lines.pop() ?? "") + text : text);
    return lines.map((line) => line.trimEnd());
  }
}

class ScreenHandler implements Handler {
  constructor(private readonly screen: Screen) {}

  print(text: string, from: number): number {
    return print(this.screen, text, from);
  }

  control(code: number): void {
    control(this.screen, code);
  }

  escape(final: number, intermediate: number): void {
    escapeSequence(this.screen, final, intermediate);
  }

  csi(final: number, modifier: number, params: Int32Array, count: number): void {
    csi(this.screen, final, modifier, params, count);
  }

  /** The older form of a synchronized update, which Gemini CLI uses. */
  dcs(start: string): void {
    if (start === "=1s" || start === "=2s") this.screen.synchronized = start === "=1s";
  }
}
