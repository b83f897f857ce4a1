import type { Screen } from "./screen.js";

/** Obeys a control character. */
export function control(screen: Screen, code: number): void {
  switch (code) {
    case 0x08:
      screen.x = Math.max(0, screen.column - 1);
      break;
    case 0x09:
      screen.x = screen.grid.tab(screen.x, 1);
      break;
    case 0x0a:
    case 0x0b:
    case 0x0c: {
      const { y } = screen;
      screen.x = screen.newlineMode ? 0 : screen.column;
      screen.index();
      if (screen.y !== y) screen.row.wrapped = false;
      break;
    }
    case 0x0d:
      screen.x = 0;
      break;
    case 0x0e:
    case 0x0f:
      screen.charsets.chosen = code === 0x0e ? 1 : 0;
      applyCharset(screen);
  }
}

/** Obeys a sequence of ESC, at most one intermediate byte, and a final one. */
export function escapeSequence(screen: Screen, final: number, intermediate: number): void {
  if (intermediate === 0x28 || intermediate === 0x29) {
    const set = intermediate - 0x28;
    screen.charsets.drawing[set] = final === 0x30;
    if (set === screen.charsets.chosen) applyCharset(screen);
  }
  if (intermediate !== 0) return;
  switch (String.fromCharCode(final)) {
    case "7":
      screen.saveCursor();
      break;
    case "8":
      screen.restoreCursor();
      break;
    case "D":
      screen.x = screen.column;
      screen.index();
      break;
    case "E":
      screen.x = 0;
      screen.index();
      break;
    case "M":
      screen.x = screen.column;
      screen.reverseIndex();
      break;
    case "H":
      screen.grid.editTabStops().add(screen.x);
      break;
    case "c":
      screen.reset();
  }
}

function applyCharset({ charsets }: Screen): void {
  charsets.lineDrawing = charsets.drawing[charsets.chosen] === true;
}

export function setMode(screen: Screen, mode: number, on: boolean): void {
  if (mode === 4) screen.insertMode = on;
  if (mode === 20) screen.newlineMode = on;
}

export function setPrivateMode(screen: Screen, mode: number, on: boolean): void {
  if (mode === 2026) screen.synchronized = on;
  else if (mode === 25) screen.cursorShown = on;
  else if (mode === 7) screen.autoWrap = on;
  else if (mode === 6) {
    screen.originMode = on;
    screen.place(0, 0);
  } else if (mode === 47 || (mode >= 1047 && mode <= 1049)) {
    if (on && mode >= 1048) screen.saveCursor();
    if (mode !== 1048) screen.useAlternate(on);
    if (!on && mode >= 1048) screen.restoreCursor();
  }
}
