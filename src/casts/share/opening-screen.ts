import { widthOf } from "../../terminal/characters.js";
import type { Grid } from "../../terminal/grid.js";
import type { Screen } from "../../terminal/screen.js";
import type { TracedText, Tracer } from "./tracer.js";

/** The output that brings a fresh terminal to the tracer's present screen, with the colours in which it was printed. */
export function drawScreen(tracer: Tracer, stream: string, playedTo: number): string {
  const { screen } = tracer;
  const read = ({ rows }: Grid): TracedText => {
    const view: TracedText = { text: "", origins: [] };
    for (const row of rows) tracer.read(row, view);
    const skip = Number(view.text.startsWith("\n"));
    return { text: view.text.slice(skip), origins: view.origins.slice(skip) };
  };
  const pages = (screen.alternate ? [screen.main, screen.grid] : [screen.grid]).map(read);
  const styles = stylesAt(stream, [...pages.flatMap(({ origins }) => origins), playedTo]);
  const drawn = pages.map(({ text, origins }) => {
    let output = "\x1b[H";
    let current = "";
    for (const [at, origin] of origins.entries()) {
      const style = styles.get(origin) ?? "";
      if (style !== current) output += `\x1b[0${style}m`;
      current = style;
      output += text[at] === "\n" ? "\r\n" : text[at];
    }
    return `${output}\x1b[m`;
  });
  const toAlternate = `${moveTo(screen.main.saved)}\x1b[?1049h`;
  return `${drawn.join(toAlternate)}${modesOf(screen, lastCharacter(tracer))}\x1b[0${styles.get(playedTo) ?? ""}m`;
}

/** The character at the end of the cursor's row, when the cursor has run past it. */
function lastCharacter(tracer: Tracer): string {
  const view: TracedText = { text: "", origins: [] };
  tracer.read(tracer.screen.row, view);
  return tracer.screen.x < tracer.screen.grid.cols ? "" : (Array.from(view.text.replace("\n", "")).at(-1) ?? "");
}

function modesOf(screen: Screen, last: string): string {
  const { grid, charsets, originMode } = screen;
  return [
    `${moveTo(grid.saved)}\x1b7\x1b[${grid.top + 1};${grid.bottom + 1}r`,
    originMode && "\x1b[?6h",
    // Only printing can leave the cursor past the right edge, with the wrap still to come.
    moveTo({
      x: screen.x - (last ? widthOf(last.codePointAt(0) ?? 0) : 0),
      y: screen.y - (originMode ? grid.top : 0),
    }) + last,
    !screen.autoWrap && "\x1b[?7l",
    !screen.cursorShown && "\x1b[?25l",
    screen.insertMode && "\x1b[4h",
    screen.newlineMode && "\x1b[20h",
    charsets.drawing[0] && "\x1b(0",
    charsets.drawing[1] && "\x1b)0",
    charsets.chosen === 1 && "\x0e",
  ]
    .filter(Boolean)
    .join("");
}

function moveTo({ x, y }: { x: number; y: number }): string {
  return `\x1b[${y + 1};${x + 1}H`;
}

/** The parameters that give the style in force at each offset, each with a semicolon before it. */
function stylesAt(stream: string, offsets: readonly number[]): Map<number, string> {
  const styles = new Map<number, string>();
  const settings = new Map<string, string>();
  const sequences = stream.matchAll(/\x1b\[([\d;:]{0,80})m/g);
  let next = sequences.next().value;
  for (const offset of offsets.filter((each) => each >= 0).sort((a, b) => a - b)) {
    for (; next && next.index < offset; next = sequences.next().value) {
      for (const setting of (next[1] || "0").match(/[345]8;(?:5;\d+|2(?:;\d+){3})|[\d:]+/g) ?? []) {
        const code = Number.parseInt(setting, 10);
        const group = /^(?:3\d|9\d)$/.test(String(code))
          ? "text"
          : /^(?:4\d|10\d)$/.test(String(code))
            ? "ground"
            : String(code);
        if (code === 0) settings.clear();
        // A later setting overrules an earlier one, so it must also come later.
        settings.delete(group);
        if (code !== 0) settings.set(group, `;${setting}`);
      }
    }
    styles.set(offset, [...settings.values()].join(""));
  }
  return styles;
}
