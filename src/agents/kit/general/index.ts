// The general reader. It goes by layout and not by wording, for screens that no agent's own parser knows.
import { isConsent, offersApproval } from "../labels.js";
import { isDialogLegend, namesChoosing, namesEscape, namesKey } from "../legend.js";
import type { Row } from "../rows.js";
import { blockedBy, type DialogKind, type ScreenReading, unrecognised } from "../screen-reading.js";
import type { Snapshot } from "../snapshot.js";
import { findButtons, findLetterPrompt } from "./buttons.js";
import { findInput, type InputArea } from "./input.js";
import { isEdge, isText, type Line, linesOf } from "./lines.js";
import { type Choices, findList } from "./lists.js";
import { spinnerAbove, spinnerBelow } from "./spinner.js";

/** A legend and a task list below a dialog are never taller than this. */
const MAX_LINES_BELOW = 16;
const MAX_HEAD_LINES = 40;
const WAITS = /^\W{0,3}(?:\w+ )?(?:awaiting|waiting for) (?:your |user )?(?:input|approval|confirmation|permission)/i;
/** The last line of a first-run page. */
const PAGE_WAITS =
  /\b(?:press|hit) (?:enter|return|any key) to (?!send|submit|queue|steer)|^(?:paste|enter) .{0,30}\b(?:code|key|token)\b.{0,30}[>:]$/i;
/** The title of a menu that lies over the screen. */
const OVERLAY_TITLE = /\p{L} {6,}esc$/u;
const LOGIN = /\b(?:sign|log)[ -]?in\b|\bAPI key\b|\bauthenticat/i;

export function readLayout(rows: readonly Row[], snapshot: Snapshot): ScreenReading {
  const lines = linesOf(rows);
  const letters = findLetterPrompt(lines);
  if (letters) return dialogOf(letters, lines, "The last line asks for a yes or a no.");
  const [choices] = [findList(lines), findButtons(lines)]
    .filter((found) => found !== undefined)
    .sort((a, b) => b.end - a.end);
  const input = findInput(lines, snapshot);
  const standing = choices && standingOf(choices, input, lines, snapshot);
  if (choices && standing === "open") return dialogOf(choices, lines, "A list of choices is the last thing on screen.");
  if (standing === "unclear") return unrecognised("A list of choices stands right above the input line.");
  return input ? readAroundInput(input, lines, rows, snapshot) : readWithoutInput(lines, rows, snapshot);
}

/** Whether choices wait for a key, or are only text in the conversation or in a draft. */
function standingOf(
  choices: Choices,
  input: InputArea | undefined,
  lines: readonly Line[],
  { cursor }: Snapshot,
): "open" | "text" | "unclear" {
  const approves = offersApproval(choices.options.map(({ label }) => label));
  const completes = input && /(?:^|\s)[/@]\S*$/.test(input.draft ?? "") && Math.abs(input.end - choices.start) <= 4;
  if (completes && !approves) return "text";
  if (!input || input.start < choices.end) {
    const inDraft = input?.certain && input.start < choices.start && input.end > choices.end && !choices.highlighted;
    if (inDraft && input.draft && !lines[choices.start]?.boxed) return "text";
    return lines.slice(choices.end).filter(isText).length <= MAX_LINES_BELOW ? "open" : "text";
  }
  // Some agents keep the input line on screen under a dialog, which then has the colours that a quotation lacks.
  const between = lines.slice(choices.end, input.start).filter(isText);
  const typing = cursor?.visible === true && cursor.y >= (lines[input.start]?.at ?? 0);
  const overlay = choices.choice === "horizontal" || between.every(({ text }) => namesKey(text));
  // A dialog may also wait behind a draft, with a notice between the two.
  if (!overlay && approves && input.draft && between.length <= 3) return "unclear";
  if (!overlay || typing) return "text";
  return choices.highlighted || !input.certain ? "open" : "unclear";
}

function dialogOf(
  { options, choice, start, end, byLetter }: Choices,
  lines: readonly Line[],
  reasoning: string,
): ScreenReading {
  const above = lines.slice(Math.max(0, start - MAX_HEAD_LINES), start);
  const top = above.findLastIndex(({ shape, boxed, text }) => !boxed && (shape === "top" || /^[─━═▔]{3}/.test(text)));
  const head = above
    .slice(top < 0 ? -12 : top + 1)
    .filter(isText)
    .map(({ text }) => text);
  const hints = lines.slice(end).find(({ text }) => isDialogLegend(text) || namesEscape(text))?.text ?? "";
  const subject = head.join("\n") || "A dialog";
  const kind = kindOf(
    subject,
    options.map(({ label }) => label),
  );
  return blockedBy(
    { kind, subject, options, choice, hints, byLetter, truncated: true, seen: above.map(({ text }) => text) },
    reasoning,
  );
}

/** A choice that may grant anything is given a permission's caution. */
function kindOf(subject: string, labels: readonly string[]): DialogKind {
  if (labels.some(isConsent) || /\b(?:allow|approv|permission)/i.test(labels.join(" ")))
    return /\btrust (?:this|the) (?:folder|director|files|contents|workspace|project)/i.test(subject)
      ? "trust"
      : "permission";
  if (LOGIN.test(subject)) return "login";
  return subject.includes("?") ? "question" : "menu";
}

function readAroundInput(
  input: InputArea,
  lines: readonly Line[],
  rows: readonly Row[],
  snapshot: Snapshot,
): ScreenReading {
  const [above, below] = [lines.slice(0, input.start), lines.slice(input.end).filter(isText)];
  if (!input.certain && below.length > 3) return readWithoutInput(lines, rows, snapshot);
  if (below.some(({ text }) => (isDialogLegend(text) && namesEscape(text)) || PAGE_WAITS.test(text)))
    return input.framed
      ? unrecognised("The input line has a dialog's legend.")
      : readWithoutInput(lines, rows, snapshot);
  if (
    above
      .filter(isText)
      .slice(-4)
      .some(({ text }) => WAITS.test(text))
  )
    return unrecognised("A status line says that it waits for input, but no dialog is recognised.");
  if (above.some(({ text }) => OVERLAY_TITLE.test(text))) return unrecognised("A menu seems to lie over the screen.");
  const found = { draft: input.draft, transcript: rows.slice(0, lines[input.start]?.at) };
  const beside = lines.slice(input.start, input.end).filter((line) => isEdge(line) || /\S {3,}\S/.test(line.text));
  const spinner = spinnerAbove(above) ?? spinnerAbove(beside) ?? spinnerBelow([...beside, ...below]);
  if (spinner)
    return {
      ...found,
      state: "working",
      activity: spinner,
      reasoning: "A spinner or a hint to interrupt is on screen.",
    };
  if (snapshot.changing) return { ...found, state: "working", reasoning: "The screen keeps changing." };
  return { ...found, state: "idle", reasoning: "An input line is open, with no spinner near it." };
}

function readWithoutInput(lines: readonly Line[], rows: readonly Row[], snapshot: Snapshot): ScreenReading {
  const spinner = spinnerAbove(lines);
  const last = lines.filter(isText).slice(-8);
  // In a narrow pane, the hints of a running turn wrap into what looks like a legend.
  const runs = spinner !== undefined || snapshot.changing === true;
  const isLegend = (text: string): boolean =>
    isDialogLegend(text) && /\b(?:esc|enter|return)/i.test(text) && (!runs || namesChoosing(text));
  const legend =
    last.findLast(({ text }) => text !== spinner && isLegend(text)) ??
    last.slice(-2).find(({ text }) => PAGE_WAITS.test(text));
  if (legend) {
    const start = lines.indexOf(legend);
    const page = { options: [], choice: "vertical", start, end: start, highlighted: false } satisfies Choices;
    return dialogOf(page, lines, "A dialog's key legend stands in place of an input line.");
  }
  const found = { transcript: rows, inputHidden: true };
  if (spinner) return { ...found, state: "working", activity: spinner, reasoning: "A spinner is on screen." };
  if (snapshot.changing) return { ...found, state: "working", reasoning: "The screen keeps changing." };
  return { ...unrecognised("Neither an input line nor a dialog is on screen."), transcript: rows };
}
