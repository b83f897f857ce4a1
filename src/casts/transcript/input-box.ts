import type { AnyOf } from "../any-of.js";
import type { Frame } from "./frames.js";

/** The place where the user types to an agent. Lines are indexes in the frame's `lines`. */
export interface InputBoxLines {
  /** The first line of the text. */
  first: number;
  /** The first line below the box. */
  below: number;
  /** What is below the box is the agent's own status bar or list, and no other program's output. */
  hasFooter: boolean;
}

const MAX_BOX_LINES = 20;
const MAX_FOOTER_LINES = 30;
const RULE = /^ *[╭╰╹]?(?:[─▀▄]{20}|─{2,} .{1,60} ─{20})/;
const PROMPT_SIGN = /^[│ ]{0,3}[>❯›!*](?:\s|$)/;
/** The start of an agent's message, or of a shell's command line. */
const CONVERSATION = /^ ?[●⏺•✦◆]\S? |^\S+@\S+.{0,80}[$%#] |^\$ /;

/** Finds the box by its shape: the last two rules with a prompt sign or the cursor between them, or an `inputRow`. */
export function findInputBox(frame: Frame, inputRow: AnyOf): InputBoxLines | undefined {
  const { lines, cursorLine, cursorShown } = frame;
  let end = lines.length;
  while (end > 0 && !lines[end - 1]) end--;
  const box = betweenRules(frame, end) ?? aroundCursor(frame, inputRow);
  if (!box) return undefined;
  // An agent that has exited leaves its box on the screen, and the shell goes on below it.
  const { first, below } = box;
  let hasFooter = !cursorShown || cursorLine < below;
  for (let at = below; hasFooter && at < end; at++) hasFooter = !CONVERSATION.test(lines[at] ?? "");
  return { first, below, hasFooter };
}

function betweenRules({ lines, cursorLine, scrolledOut }: Frame, end: number) {
  const ruleAbove = (line: number, reach: number): number => {
    for (let at = line - 1; at >= Math.max(scrolledOut, line - reach); at--) if (isRule(lines[at] ?? "")) return at;
    return -1;
  };
  const bottom = ruleAbove(end, MAX_FOOTER_LINES);
  if (bottom < 0) return undefined;
  // This corner closes a bar at the left of the input, which has no rule above it.
  if (lines[bottom]?.includes("╹")) return { first: Math.min(cursorLine, bottom), below: bottom + 1 };
  const top = ruleAbove(bottom, MAX_BOX_LINES);
  if (top < 0) return undefined;
  const isInput = PROMPT_SIGN.test(lines[top + 1] ?? "") || (cursorLine > top && cursorLine < bottom);
  // An earlier prompt may be shown again in a box, but that one is only as wide as its text.
  const isEcho = lines[top]?.includes("╭") && (lines[top]?.trimEnd().length ?? 0) < 40;
  return isInput && !isEcho ? { first: top + 1, below: bottom + 1 } : undefined;
}

/** The pattern is tried only on a line that is drawn near its start or its end, which spares nearly all. */
function isRule(line: string): boolean {
  if (line.length < 20) return false;
  return (line.charCodeAt(19) >> 8 === 0x25 || line.charCodeAt(line.length - 2) >> 8 === 0x25) && RULE.test(line);
}

function aroundCursor({ lines, cursorLine, cursorShown }: Frame, inputRow: AnyOf) {
  if (!cursorShown || cursorLine < 0) return undefined;
  let first = cursorLine;
  while (
    first > 0 &&
    cursorLine - first < MAX_BOX_LINES &&
    lines[first]?.startsWith("  ") &&
    !inputRow.test(lines[first] ?? "")
  )
    first--;
  if (!inputRow.test(lines[first] ?? "")) return undefined;
  let below = cursorLine + 1;
  while (lines[below]?.trim()) below++;
  return { first, below };
}
