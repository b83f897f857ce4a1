import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import type { Clarification } from "../../clarifications/request.js";
import type { Style } from "../../core/tool.js";
import { summaryOf } from "../../inbox/summary.js";
import { headline, stateLabel } from "../../panes/render.js";
import type { Verdict } from "../../panes/verdict.js";
import { duration, oneLine, plural } from "../../text/format.js";
import { type DashboardRow, needsAttention } from "./board.js";
import type { Prompt } from "./prompts.js";

export interface DashboardFrame {
  items: readonly DashboardRow[];
  selected: DashboardRow | undefined;
  /** The selected pane's screen. */
  screen: string;
  filter: string;
  prompt: Prompt | undefined;
  status: string;
  nowMs: number;
}

const KEYS = "1-9 option  y approve  n deny  a answer  t text  / filter  g go  q quit";
const MAX_STATUS_ROWS = 3;

/** The whole frame, a string for each row: the list on the left, the selected item beside it. */
export function frame(
  scene: DashboardFrame,
  { columns, rows }: { columns: number; rows: number },
  style: Style,
): string[] {
  const { items, selected, filter, prompt, status } = scene;
  const listWidth = Math.min(48, Math.floor(columns * 0.42));
  const detailWidth = Math.max(1, columns - listWidth - 4);
  const footer = prompt
    ? promptRows(prompt, columns - 1, style)
    : [...(status ? wrap(status, columns - 1).slice(0, MAX_STATUS_ROWS) : []), style.dim(KEYS)];
  const height = Math.max(1, rows - footer.length - 2);

  const first = Math.max(0, (selected ? items.indexOf(selected) : 0) - height + 1);
  const list = items
    .slice(first, first + height)
    .map((item) => `${item === selected ? "▸" : " "} ${listRow(item, scene.nowMs, style)}`);
  const detail = selected
    ? details(selected, scene.screen, detailWidth, height, style)
    : wrap(filter ? "Nothing fits the filter." : "No agent and no open question.", detailWidth);
  const body = Array.from(
    { length: height },
    (_, row) => `${toWidth(list[row] ?? "", listWidth)} ${style.dim("│")} ${detail[row] ?? ""}`,
  );
  const counts = `${plural(items.filter(({ verdict }) => verdict).length, "pane")}, ${plural(items.filter(({ request }) => request).length, "question")}`;
  const title = `${style.bold("watchmate")}  ${counts}; ${items.filter(needsAttention).length} to attend to${filter && `  filter: ${filter}`}`;
  return [title, style.dim("─".repeat(columns - 1)), ...body, ...footer]
    .slice(-rows)
    .map((row) => toWidth(row, columns - 1).trimEnd());
}

function listRow(item: DashboardRow, nowMs: number, style: Style): string {
  const { verdict, request, waiting } = item;
  const waitedMs = nowMs - Date.parse(request?.timestamp ?? verdict?.since ?? waiting?.openedAt ?? "");
  const waited = needsAttention(item) && waitedMs >= 0 ? ` ${style.dim(duration(waitedMs))}` : "";
  if (request) return `${style.yellow("question")}${waited} ${oneLine(request.agent_id)}`;
  if (!verdict)
    return `${style.yellow(waiting.kind.replace("_", " ").padEnd(8))}${waited} ${oneLine(waiting.subject || (waiting.from?.agent ?? ""))}`;
  const state =
    verdict.state === "not_agent"
      ? style.yellow("prompt  ")
      : toWidth(stateLabel({ ...verdict, kind: undefined }, style), 8);
  return `${state}${waited} ${verdict.program ?? verdict.agent} ${oneLine(verdict.location ?? verdict.pane)}`;
}

function details(
  { verdict, request, waiting }: DashboardRow,
  screen: string,
  width: number,
  height: number,
  style: Style,
): string[] {
  const lines = wrap(
    (request
      ? questionLines(request, style)
      : verdict
        ? verdictLines(verdict, style)
        : [summaryOf(waiting), "", style.bold(waiting.subject), waiting.request?.detail]
    )
      .filter((line) => typeof line === "string")
      .join("\n"),
    width,
  );
  if (lines.length > height)
    return [
      ...lines.slice(0, height - 1),
      style.red(
        verdict?.dialog || waiting?.request
          ? "More does not fit: y shows all of it."
          : "More does not fit: press g to read it in its pane.",
      ),
    ];
  const room = height - lines.length - 1;
  if (!verdict || verdict.dialog || room < 1) return lines;
  return [
    ...lines,
    "",
    ...screen
      .split("\n")
      .filter((line) => line.trim())
      .slice(-room)
      .map(style.dim),
  ];
}

function verdictLines(verdict: Verdict, style: Style): (string | false | undefined)[] {
  const { dialog, error, waiting_for, draft, resets_at } = verdict;
  if (!dialog)
    return [
      headline(verdict, style),
      error,
      resets_at && `Resets: ${resets_at}`,
      waiting_for,
      draft && `Unsent draft: ${draft}`,
    ];
  const risk = `Risk ${dialog.risk}${dialog.risk_reason ? `: ${dialog.risk_reason}` : ""}${dialog.truncated ? "; cut off" : ""}`;
  const options = dialog.options.map(
    ({ label, effect }, index) => `${index + 1}. ${label}${effect === "other" ? "" : style.dim(` [${effect}]`)}`,
  );
  return [
    headline(verdict, style),
    dialog.risk === "high" ? style.red(risk) : risk,
    "",
    style.bold(dialog.subject),
    "",
    ...options,
    "",
    dialog.detail,
  ];
}

function questionLines(
  { agent_id, pane, questions, reason, note }: Clarification,
  style: Style,
): (string | false | undefined)[] {
  const asked = questions.flatMap(({ text, context, options = [], current_assumption }) => [
    "",
    style.bold(text),
    context,
    ...options.map((option, index) => `${index + 1}. ${option}`),
    current_assumption && `It assumes: ${current_assumption}`,
  ]);
  return [`${agent_id}${pane ? ` in ${pane}` : ""} asks`, reason, ...asked, note];
}

function promptRows({ label, value, meaning }: Prompt, width: number, style: Style): string[] {
  const meant = meaning?.(value);
  const typed = wrap(
    `${style.bold(label)} › ${value.replaceAll("\n", "↵")}█${meant ? ` ${oneLine(meant)}` : ""}`,
    width,
  );
  return [...typed.slice(-MAX_STATUS_ROWS), style.dim("Enter confirms  Esc cancels")];
}

function wrap(text: string, width: number): string[] {
  return wrapAnsi(text.replaceAll("\t", "  "), Math.max(1, width), { hard: true, trim: false }).split("\n");
}

/** Cut or padded to exactly this many columns. */
function toWidth(text: string, width: number): string {
  const cut =
    stringWidth(text) <= width
      ? text
      : `${wrapAnsi(text, Math.max(1, width - 1), { hard: true, wordWrap: false, trim: false }).split("\n", 1)[0]}…`;
  return cut + " ".repeat(Math.max(0, width - stringWidth(cut)));
}
