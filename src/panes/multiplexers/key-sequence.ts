const ARROWS: Readonly<Record<string, string>> = { Up: "A", Down: "B", Right: "C", Left: "D" };
const MODIFIERS: Readonly<Record<string, number>> = { S: 2, M: 3, C: 5 };
const FUNCTION_KEYS = ["OP", "OQ", "OR", "OS", "[15~", "[17~", "[18~", "[19~", "[20~", "[21~", "[23~", "[24~"];

const NAMED: Readonly<Record<string, string>> = {
  Enter: "\r",
  Escape: "\x1b",
  Tab: "\t",
  BTab: "\x1b[Z",
  Space: " ",
  BSpace: "\x7f",
  Home: "\x1b[H",
  End: "\x1b[F",
  PageUp: "\x1b[5~",
  PageDown: "\x1b[6~",
  Delete: "\x1b[3~",
  ...Object.fromEntries(Object.entries(ARROWS).map(([name, letter]) => [name, `\x1b[${letter}`])),
  ...Object.fromEntries(FUNCTION_KEYS.map((code, index) => [`F${index + 1}`, `\x1b${code}`])),
};

/** What a terminal sends for a validated key name. */
export function keySequence(key: string): string {
  const [, modifier = "", base = ""] = /^([CMS])-(.+)$/.exec(key) ?? [];
  if (ARROWS[base]) return `\x1b[1;${MODIFIERS[modifier]}${ARROWS[base]}`;
  if (modifier === "C") return String.fromCharCode(base.charCodeAt(0) & 0x1f);
  return modifier === "M" ? `\x1b${base}` : (NAMED[key] ?? key);
}
