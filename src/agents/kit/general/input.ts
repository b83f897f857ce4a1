// The line in which a message is typed, told by its frame, its prompt sign or the cursor.
import { indexOfColumn } from "../rows.js";
import type { Snapshot } from "../snapshot.js";
import { isEdge, isText, type Line, styleOf } from "./lines.js";

export interface InputArea {
  /** The first line, with its frame, and the one after the last. */
  start: number;
  end: number;
  draft: string | undefined;
  framed: boolean;
  /** Its frame, the cursor or an empty prompt shows that it is no past prompt of the conversation. */
  certain: boolean;
}

const PROMPT = /^(?:[❯>›»→➜➤▸▶►❱⟩λ$!*]|:::|>>>|\( ?\w\)>|[\w-]{1,12}>)(?:\s+|$)/;
const PLACEHOLDER = /^(?:Try ["'“]|Ask (?:\w+ )?(?:anything|to do)|Type (?:your|a|@|\/)|Add a follow|Plan, |Enter @)/;
/** A footer, a status line and a task list below the input are never taller than this. */
const MAX_LINES_BELOW = 14;
const MAX_INPUT_LINES = 14;

/** The lowest line or box that may take a message. */
export function findInput(lines: readonly Line[], { cursor }: Snapshot): InputArea | undefined {
  let below = 0;
  for (let index = lines.length - 1; index >= 0 && below <= MAX_LINES_BELOW; index--) {
    const line = lines[index];
    if (!line) continue;
    const found = isEdge(line) ? framedInput(lines, index, cursor) : bareInput(lines, index, cursor);
    if (found) return found;
    if (isText(line)) below++;
  }
  return undefined;
}

function framedInput(lines: readonly Line[], bottom: number, cursor: Snapshot["cursor"]): InputArea | undefined {
  const edge = lines[bottom];
  if (!edge || edge.shape === "top") return undefined;
  // A bar has no upper edge: it ends where the rows stop being boxed.
  const top = lines.findLastIndex(
    (line, at) => at < bottom && (isEdge(line) || (edge.shape === "bottom" && !line.boxed)),
  );
  const inside = lines.slice(top + 1, bottom);
  if (top < 0 || inside.length > MAX_INPUT_LINES || lines[top]?.shape === "bottom") return undefined;
  const area = { start: top, end: bottom + 1, framed: true, certain: true };
  // Some draw the last line of the message inside the lower edge.
  const inEdge = /^╰─ (.*) ─╯$/.exec(edge.text)?.[1]?.trim();
  if (inEdge !== undefined)
    return { ...area, draft: [...inside.map(({ text }) => text), inEdge].join("\n").trim() || undefined };
  if (inside.length === 0) return undefined;
  const first = inside.find(isText);
  const holdsCursor = cursor?.visible === true && inside.some(({ at }) => at === cursor.y);
  if (holdsCursor && !PROMPT.test(first?.text ?? "")) {
    const upToCursor = inside.filter(({ at }) => at <= cursor.y);
    return { ...area, draft: draftOf(upToCursor, 0, cursor) };
  }
  // A bar's box holds the message above a blank row and the model's name.
  if (/^[^▀]▀{3}/.test(edge.text))
    return {
      ...area,
      draft: draftOf(
        inside.slice(
          0,
          inside.findLastIndex((line) => !isText(line)),
        ),
        0,
        cursor,
      ),
    };
  const scrolled = /[↑▲]/.test(lines[top]?.text ?? "");
  const prompt =
    PROMPT.exec(first?.text ?? "")?.[0] ??
    (first && inside.length === 1 ? /^[^\w\s](?: |$)/.exec(first.text)?.[0] : undefined);
  if (first && prompt === undefined && !scrolled && !inside.some(hasDrawnCursor)) return undefined;
  return { ...area, draft: draftOf(inside, prompt?.length ?? 0, cursor) };
}

function bareInput(lines: readonly Line[], index: number, cursor: Snapshot["cursor"]): InputArea | undefined {
  const line = lines[index];
  const prompt = line && isText(line) ? PROMPT.exec(line.text)?.[0] : undefined;
  if (
    !line ||
    prompt === undefined ||
    /^\d{1,2}[.)] /.test(line.text.slice(prompt.length)) ||
    (line.boxed && prompt.startsWith("$"))
  )
    return undefined;
  // Inside a tall box, a line with a prompt sign is a part of what the box says.
  if (line.boxed && isText(lines[index - 1] ?? line) && lines[index - 1]?.boxed) return undefined;
  const after = lines.findIndex((next, at) => at > index && !(isText(next) && next.column > line.column));
  const end = after < 0 ? lines.length : after;
  const draft = draftOf(lines.slice(index, end), prompt.length, cursor);
  const hasCursor = cursor !== undefined && cursor.y >= line.at && cursor.y <= (lines[end - 1]?.at ?? line.at);
  // A star also starts a list's item, and stands in the pictures of first-run pages.
  if (prompt.startsWith("*") && !hasCursor) return undefined;
  const certain = draft === undefined || (hasCursor && (cursor.visible === true || hasDrawnCursor(line)));
  return { start: index, end, draft, framed: false, certain };
}

function hasDrawnCursor({ row }: Line): boolean {
  return row.runs.some(
    ({ from, style }, at) => style.inverse && (row.runs[at + 1]?.from ?? row.text.length) - from <= 1,
  );
}

/** What was typed. Text is the agent's own hint when it is dim, or when the cursor stands before it. */
function draftOf(inside: readonly Line[], promptChars: number, cursor: Snapshot["cursor"]): string | undefined {
  const [first, ...more] = inside.slice(Math.max(0, inside.findIndex(isText)));
  const text = first?.text.slice(promptChars).trim() ?? "";
  if (!first || PLACEHOLDER.test(text) || (text.length > 1 && styleOf(first, promptChars + 1).dim)) return undefined;
  const atStart = cursor?.y === first.at && indexOfColumn(first.row.text, cursor.x) <= first.column + promptChars;
  const grey = styleOf(first, promptChars + 1).foreground !== "";
  if (atStart && grey) return undefined;
  return [text, ...more.map((line) => line.text)].join("\n").trim() || undefined;
}
