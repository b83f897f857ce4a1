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

  constructor(cols: number, rows: number, observer = UNOBSERVED) {
    // A wide character needs two columns.
    this.screen = new Screen(Math.max(2, cols), rows, observer);
    this.parser = new Parser(new ScreenHandler(this.screen));
  }

  write(output: string): void {
    this.writeUnits(unitsOf(output), output.length);
  }

  /** Writes the first `length` UTF-16 code units. */
  writeUnits(units: Uint16Array, length: number): void {
    this.parser.write(units, length);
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

export function unitsOf(text: string): Uint16Array {
  const units = new Uint16Array(text.length);
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  return units;
}

class ScreenHandler implements Handler {
  constructor(private readonly screen: Screen) {}

  print(units: Uint16Array, from: number, to: number): number {
    return print(this.screen, units, from, to);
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
