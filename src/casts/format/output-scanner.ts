const ESCAPED = new Uint8Array(256);
for (const pair of ['""', "\\\\", "//", "b\b", "f\f", "n\n", "r\r", "t\t"])
  ESCAPED[pair.charCodeAt(0)] = pair.charCodeAt(1);
const HEX = Int8Array.from({ length: 256 }, (_, byte) =>
  "0123456789abcdef".indexOf(String.fromCharCode(byte).toLowerCase()),
);
const MAX_DIGITS = 15;

/**
 * Decodes the usual form of an output event straight from its bytes into UTF-16. Making a string of the line, parsing
 * that, and options the result by character took twice as long. Whatever it declines is left to JSON.parse.
 */
export class OutputScanner {
  seconds = 0;
  /** The output, up to `length`. Overwritten by the next scan. */
  units = new Uint16Array(65_536);
  length = 0;

  /** Whether the line from `from` to `to`, which ends in a newline, is such an event. */
  scan(bytes: Uint8Array, from: number, to: number): boolean {
    if (bytes[from] !== 0x5b || bytes[to - 1] !== 0x0a) return false;
    let at = this.readSeconds(bytes, from + 1);
    if (at < 0 || bytes[at++] !== 0x2c) return false;
    if (bytes[at] === 0x20) at++;
    if (bytes[at] !== 0x22 || bytes[at + 1] !== 0x6f || bytes[at + 2] !== 0x22 || bytes[at + 3] !== 0x2c) return false;
    at += bytes[at + 4] === 0x20 ? 5 : 4;
    const end = to - (bytes[to - 2] === 0x0d ? 4 : 3);
    if (at >= end || bytes[at] !== 0x22 || bytes[end] !== 0x22 || bytes[end + 1] !== 0x5d) return false;
    if (this.units.length < end - at) this.units = new Uint16Array(end - at);
    this.length = decode(bytes, at + 1, end, this.units);
    return this.length >= 0;
  }

  /** Returns the index after the number, or -1. With so few digits, one division gives what JSON.parse does. */
  private readSeconds(bytes: Uint8Array, from: number): number {
    let [digits, scale, at] = [0, 0, from];
    for (; at - from <= MAX_DIGITS; at++) {
      const byte = bytes[at] ?? 0;
      if (byte === 0x2e && scale === 0 && at > from) scale = 1;
      else if (byte < 0x30 || byte > 0x39) break;
      else {
        digits = digits * 10 + byte - 0x30;
        scale *= 10;
      }
    }
    const padded = bytes[from] === 0x30 && at > from + 1 && bytes[from + 1] !== 0x2e;
    this.seconds = digits / (scale || 1);
    return at === from || at - from > MAX_DIGITS || scale === 1 || padded ? -1 : at;
  }
}

/** Decodes the inside of a JSON string. Returns its length, or -1 for anything malformed. */
function decode(bytes: Uint8Array, from: number, to: number, units: Uint16Array): number {
  let length = 0;
  let at = from;
  while (at < to) {
    let unit = bytes[at++] ?? 0;
    if (unit === 0x5c) {
      const letter = bytes[at++] ?? 0;
      if (letter !== 0x75) unit = ESCAPED[letter] || -1;
      else if (at + 4 > to) return -1;
      else {
        unit =
          (hexAt(bytes, at) << 12) | (hexAt(bytes, at + 1) << 8) | (hexAt(bytes, at + 2) << 4) | hexAt(bytes, at + 3);
        at += 4;
      }
      if (unit < 0) return -1;
    } else if (unit === 0xe2 && isTail(bytes[at]) && isTail(bytes[at + 1])) {
      // Box drawing is most of what is not ASCII.
      unit = 0x2000 | (((bytes[at++] ?? 0) & 0x3f) << 6) | ((bytes[at++] ?? 0) & 0x3f);
    } else if (unit >= 0x80) {
      const more = unit >= 0xf0 ? 3 : unit >= 0xe0 ? 2 : 1;
      if (unit < 0xc2 || unit > 0xf4 || at + more > to) return -1;
      unit &= 0x3f >> more;
      for (const end = at + more; at < end; at++) {
        const next = (bytes[at] ?? 0) ^ 0x80;
        if (next > 0x3f) return -1;
        unit = (unit << 6) | next;
      }
      if (more === 3) {
        if (unit < 0x10000 || unit > 0x10ffff) return -1;
        units[length++] = 0xd7c0 + (unit >> 10);
        unit = 0xdc00 | (unit & 0x3ff);
      } else if (more === 2 && (unit < 0x800 || unit >> 11 === 0x1b)) return -1;
    } else if (unit < 0x20 || unit === 0x22) return -1;
    units[length++] = unit;
  }
  return at === to ? length : -1;
}

function isTail(byte = 0): boolean {
  return byte >> 6 === 2;
}

/** -1 for a byte that is no hexadecimal digit. */
function hexAt(bytes: Uint8Array, at: number): number {
  return HEX[bytes[at] ?? 0] ?? -1;
}
