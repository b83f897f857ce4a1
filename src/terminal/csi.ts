import { setMode, setPrivateMode } from "./controls.js";
import { repeatLast } from "./print.js";
import type { Screen } from "./screen.js";

/** `n` is the first parameter as a count, so at least 1; `first` and `second` are as given, 0 when left out. */
type Command = (screen: Screen, n: number, first: number, second: number) => void;

const right: Command = (screen, n) => screen.moveTo(screen.column + n, screen.y);
const toColumn: Command = (screen, n) => screen.moveTo(n - 1, screen.y);
const toPosition: Command = (screen, n, _, second) => screen.place(second - 1, n - 1);

const BY_FINAL: Record<string, Command> = {
  A: (screen, n) => screen.moveRows(-n),
  B: (screen, n) => screen.moveRows(n),
  C: right,
  a: right,
  D: (screen, n) => screen.moveTo(screen.column - n, screen.y),
  E: (screen, n) => toLineStart(screen, n),
  F: (screen, n) => toLineStart(screen, -n),
  G: toColumn,
  "`": toColumn,
  H: toPosition,
  f: toPosition,
  d: (screen, n) => screen.place(screen.x, n - 1),
  e: (screen, n) => screen.moveTo(screen.x, screen.y + n),
  I: (screen, n) => tab(screen, n),
  Z: (screen, n) => tab(screen, -n),
  J: (screen, _, first) => eraseInDisplay(screen, first),
  K: (screen, _, first) => eraseInLine(screen, first),
  X: (screen, n) => editRow(screen).erase(screen.x, screen.x + n),
  "@": (screen, n) => editRow(screen).insert(screen.x, n),
  P: (screen, n) => editRow(screen).delete(screen.x, n),
  L: (screen, n) => editRows(screen) && screen.grid.scrollDown(screen.y, n),
  M: (screen, n) => editRows(screen) && screen.grid.scrollUp(screen.y, n),
  S: scrollUp,
  T: ({ grid }, n) => grid.scrollDown(grid.top, n),
  b: repeatLast,
  g: (screen, _, first) => clearTabStops(screen, first),
  r: (screen, n, _, second) => setRegion(screen, n, second),
  s: (screen) => screen.saveCursor(),
  u: (screen) => screen.restoreCursor(),
};
const COMMANDS = Array.from({ length: 0x7f }, (_, code) => BY_FINAL[String.fromCharCode(code)]);

const PRIVATE = 0x3f;
const [SET, RESET, SOFT_RESET, BANG] = ["h", "l", "p", "!"].map((character) => character.charCodeAt(0));

/** Obeys a control sequence. Those that do not affect the text are ignored. */
export function csi(screen: Screen, final: number, modifier: number, params: Int32Array, count: number): void {
  if (final === SET || final === RESET) {
    const set = modifier === PRIVATE ? setPrivateMode : modifier === 0 ? setMode : undefined;
    for (let at = 0; at < count; at++) set?.(screen, params[at] ?? 0, final === SET);
  } else if (modifier === 0) {
    const first = params[0] ?? 0;
    COMMANDS[final]?.(screen, first || 1, first, count > 1 ? (params[1] ?? 0) : 0);
  } else if (modifier === BANG && final === SOFT_RESET) screen.resetModes();
}

/** Scrolling a whole region away at once is how tmux clears a pane. */
function scrollUp({ grid, observer }: Screen, count: number): void {
  const clears = count > grid.bottom - grid.top;
  if (clears) observer.beforeWipe("clear");
  grid.scrollUp(grid.top, count, clears ? undefined : observer.leaving);
}

function toLineStart(screen: Screen, rows: number): void {
  screen.moveRows(rows);
  screen.x = 0;
}

function tab(screen: Screen, count: number): void {
  if (screen.x < screen.grid.cols) screen.x = screen.grid.tab(screen.x, count);
}

function clearTabStops({ grid, x }: Screen, which: number): void {
  if (which === 0) grid.editTabStops().delete(x);
  if (which === 3) grid.editTabStops().clear();
}

/** Editing a row ends a pending wrap. */
function editRow(screen: Screen) {
  screen.x = screen.column;
  return screen.row;
}

/** Rows can be inserted and deleted only within the region. That puts the cursor at the start of its row. */
function editRows(screen: Screen): boolean {
  const inside = screen.y >= screen.grid.top && screen.y <= screen.grid.bottom;
  screen.x = inside ? 0 : screen.column;
  return inside;
}

function setRegion(screen: Screen, top: number, bottom: number): void {
  const { grid } = screen;
  const last = Math.min(bottom || grid.rows.length, grid.rows.length);
  if (last <= top) return;
  grid.top = top - 1;
  grid.bottom = last - 1;
  screen.place(0, 0);
}

function eraseInLine({ row, x, grid }: Screen, which: number): void {
  if (which === 2 || (which === 0 && x === 0)) row.clear();
  else if (which === 0) row.erase(x, grid.cols);
  else if (which === 1) row.erase(0, x + 1);
}

function eraseInDisplay(screen: Screen, which: number): void {
  const { grid, x, y } = screen;
  if (which === 2 || (which === 0 && x === 0 && y === 0)) {
    screen.observer.beforeWipe("clear");
    grid.clearRows(0, grid.rows.length);
  } else if (which === 0) {
    eraseInLine(screen, 0);
    grid.clearRows(y + 1, grid.rows.length);
  } else if (which === 1) {
    eraseInLine(screen, 1);
    screen.row.wrapped = false;
    grid.clearRows(0, y);
  }
}
