import { control, escapeSequence } from "./controls.js";
import { csi } from "./csi.js";
import { type Handler, Parser } from "./parser.js";
import { print } from "./print.js";
import { type Observer, Screen } from "./screen.js";

const UNOBSERVED: Observer = { leaving: () => {}, beforeWipe: () => {} };

/** A terminal that keeps text alone: no colours, no scrollback, no replies and no I/O. */
export class TextTerminal {
  readonly screen: Screen;
  private readonly parser: Parser;
  /** The parser reads an array several times faster than a string. */
  private units = new Uint16Array(4096);
  private bytes = Buffer.from(this.units.buffer);

  constructor(cols: number, rows: number, observer = UNOBSERVED, printer = print) {
    // A wide character needs two columns.
    this.screen = new Screen(Math.max(2, cols), rows, observer);
    this.parser = new Parser(new ScreenHandler(this.screen, printer));
  }

  write(output: string): void {
    if (output.length > this.units.length) {
      this.units = new Uint16Array(output.length * 2);
      this.bytes = Buffer.from(this.units.buffer);
    }
    this.bytes.write(output, "utf16le");
    this.parser.write(this.units, output.length);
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
  constructor(
    private readonly screen: Screen,
    private readonly printer: typeof print,
  ) {}

  print(units: Uint16Array, from: number, to: number): number {
    return this.printer(this.screen, units, from, to);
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
