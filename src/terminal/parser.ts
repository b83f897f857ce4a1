/** Receives what the parser recognises. */
export interface Handler {
  /** Prints from `from` up to the next control character, and returns that character's index. */
  print(units: Uint16Array, from: number, to: number): number;
  control(code: number): void;
  escape(final: number, intermediate: number): void;
  /** `modifier` is the private prefix or the intermediate byte, else 0. Parameters that were left out are 0. */
  csi(final: number, modifier: number, params: Int32Array, count: number): void;
  /** The first few characters of a device control string. */
  dcs(start: string): void;
}

const GROUND = 0;
const ESCAPE = 1;
const CSI = 2;
const OSC = 3;
const DCS = 4;
const IGNORED_STRING = 5;
const ESC = 0x1b;
const MAX_PARAMS = 32;
const MAX_PARAM = 65_535;
const DCS_KEPT_CHARS = 8;
/** The modifier of a sequence that has two of them, or is malformed. No handler knows it. */
const UNKNOWN = -1;

/** Splits terminal output, given as UTF-16, into text and escape sequences. A sequence may be split over any number of writes. */
export class Parser {
  private state = GROUND;
  private modifier = 0;
  private readonly params = new Int32Array(MAX_PARAMS + 1);
  private last = 0;
  private dcsStart = "";

  constructor(private readonly handler: Handler) {}

  write(units: Uint16Array, to: number): void {
    for (let at = 0; at < to; ) {
      const code = units[at] ?? 0;
      if (code === ESC) {
        const afterColour = this.state === GROUND ? skipColour(units, at, to) : at;
        if (afterColour > at) {
          at = afterColour;
          continue;
        }
        this.enter(at + 1 < to && units[at + 1] === 0x5b ? CSI : ESCAPE);
        at = this.state === CSI ? this.readCsi(units, at + 2, to) : at + 1;
      } else if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
        this.readControl(code);
        at++;
      } else if (this.state === GROUND) at = this.handler.print(units, at, to);
      else if (this.state === CSI) at = this.readCsi(units, at, to);
      else {
        if (this.state === ESCAPE) this.readEscape(code);
        else if (this.state === DCS && this.dcsStart.length < DCS_KEPT_CHARS)
          this.dcsStart += String.fromCharCode(code);
        at++;
      }
    }
  }

  private enter(state: number): void {
    if (this.state === DCS) {
      this.handler.dcs(this.dcsStart);
      this.dcsStart = "";
    }
    this.state = state;
    this.modifier = 0;
    this.last = 0;
    this.params[0] = 0;
  }

  private readControl(code: number): void {
    if (code >= 0x80) {
      // An 8-bit control is short for ESC and a letter.
      this.enter(ESCAPE);
      this.readEscape(code - 0x40);
    } else if (code === 0x18 || code === 0x1a || (code === 0x07 && this.state === OSC)) this.enter(GROUND);
    else if (this.state <= CSI) this.handler.control(code);
  }

  private readEscape(code: number): void {
    if (code < 0x30) this.modifier = this.modifier === 0 ? code : UNKNOWN;
    else if (this.modifier === 0 && OPENERS.has(code)) this.enter(OPENERS.get(code) ?? GROUND);
    else {
      this.state = GROUND;
      this.handler.escape(code, this.modifier);
    }
  }

  /** Reads up to the sequence's end, a control character or the end of the text, and returns where it stopped. */
  private readCsi(units: Uint16Array, from: number, to: number): number {
    const { params } = this;
    let value = params[this.last] ?? 0;
    let at = from;
    for (; at < to; at++) {
      const code = units[at] ?? 0;
      if (code >= 0x30 && code <= 0x39) value = Math.min(value * 10 + code - 0x30, MAX_PARAM);
      else if (code === 0x3b) {
        params[this.last] = value;
        value = 0;
        if (this.last < MAX_PARAMS) this.last++;
      } else if (code < 0x20 || (code >= 0x7f && code < 0xa0)) break;
      else if (code < 0x40) this.modifier = this.modifier === 0 ? code : UNKNOWN;
      else {
        params[this.last] = value;
        this.state = GROUND;
        if (code !== 0x6d) this.handler.csi(code, this.modifier, params, this.last + 1);
        return at + 1;
      }
    }
    params[this.last] = value;
    return at;
  }
}

/** Colours are most of all sequences, and a text-only screen has no use for them. Gives `from` for any other. */
function skipColour(units: Uint16Array, from: number, to: number): number {
  if (from + 2 >= to || units[from + 1] !== 0x5b) return from;
  for (let at = from + 2; at < to; at++) {
    const code = units[at] ?? 0;
    if (code < 0x30 || code > 0x3b) return code === 0x6d ? at + 1 : from;
  }
  return from;
}

/** What follows ESC to open a longer sequence. `k` starts the window title of screen and tmux. */
const OPENERS = new Map(
  Object.entries({
    "[": CSI,
    "]": OSC,
    P: DCS,
    X: IGNORED_STRING,
    "^": IGNORED_STRING,
    _: IGNORED_STRING,
    k: OSC,
  }).map(([opener, state]) => [opener.charCodeAt(0), state]),
);
