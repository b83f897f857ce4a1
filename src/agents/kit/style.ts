/** The attributes that tell parts of a screen apart. A colour is its SGR parameters: `5;248` or `2;10;10;10`. */
export interface TextStyle {
  bold: boolean;
  dim: boolean;
  italic: boolean;
  inverse: boolean;
  foreground: string;
  background: string;
}

export const PLAIN: TextStyle = {
  bold: false,
  dim: false,
  italic: false,
  inverse: false,
  foreground: "",
  background: "",
};

const SWITCHES: Record<number, Partial<TextStyle>> = {
  0: PLAIN,
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  27: { inverse: false },
  39: { foreground: "" },
  49: { background: "" },
};

export function applySgr(before: TextStyle, parameters: string): TextStyle {
  const style = { ...before };
  const parts = parameters.split(";");
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at] ?? "";
    const code = Number.parseInt(part || "0", 10);
    if (code === 38 || code === 48 || code === 58) {
      const length = part.includes(":") ? 0 : parts[at + 1] === "2" ? 4 : 2;
      const colour = (length === 0 ? part.split(/:+/).slice(1) : parts.slice(at + 1, at + 1 + length)).join(";");
      if (code !== 58) style[code === 38 ? "foreground" : "background"] = colour;
      at += length;
    } else if (code % 10 < 8 && [3, 4, 9, 10].includes(Math.floor(code / 10))) {
      const layer = code < 40 || (code >= 90 && code < 100) ? "foreground" : "background";
      style[layer] = `5;${(code % 10) + (code >= 90 ? 8 : 0)}`;
    } else Object.assign(style, SWITCHES[code]);
  }
  return style;
}

export function sameInk(a: TextStyle, b: TextStyle): boolean {
  return a.foreground === b.foreground && a.bold === b.bold && a.dim === b.dim;
}

/** Every theme has its own red for errors, so this goes by hue. */
export function isRed(colour: string): boolean {
  const [space, ...values] = colour.split(";").map(Number);
  const [index = 0] = values;
  if (space === 5 && (index < 16 || index > 231)) return index === 1 || index === 9;
  const cube = [36, 6, 1].map((step) => [0, 95, 135, 175, 215, 255][Math.floor((index - 16) / step) % 6] ?? 0);
  const [red = 0, green = 0, blue = 0] = space === 5 ? cube : values;
  return red - Math.max(green, blue) > 60 && green - blue < 45;
}
