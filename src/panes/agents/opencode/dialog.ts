// OpenCode 1.19.5: permission and question panels replace the input box. Selection shows only as a background colour.
import {
  BLANK_ROW,
  isBlank,
  paragraphs,
  prose,
  type Row,
  sliceRow,
  styleAt,
  unspaced,
  verbatim,
  withoutBlankEnds,
} from "../../screen/rows.js";
import { enterOption, readNumberedList } from "../option-list.js";
import { blockedBy, type ParsedDialog, type ParsedOption, type Reading } from "../reading.js";

interface Panel {
  /** Without the bar. */
  rows: Row[];
  above: readonly Row[];
  /** The panel has reached its greatest height, where OpenCode cuts the text without a mark. */
  full: boolean;
}

const FULL_PANEL_ROWS = 14;
const BUTTONS = /^ ?(?:Allow once {2,}Allow always {2,}Reject|Confirm {2,}Cancel)/;
const REASONING = "A panel with its key legend stands in place of the input box.";

export function readPanel(screen: readonly Row[]): Reading | undefined {
  const panel = findPanel(screen);
  const { rows } = panel;
  const heading = rows[0]?.text ?? "";
  if (/^△ Reject permission/.test(heading)) {
    const draft = prose(paragraphs(rows).slice(2).flat()).replace(/ ?enter confirm.*/, "") || undefined;
    const options = [enterOption("Reject", { effect: "deny" })];
    const subject = "Tell OpenCode what to do differently";
    return blockedBy(
      { kind: "permission", subject, options, choice: "horizontal", hints: "", confirms: "deny" },
      REASONING,
      draft,
    );
  }
  const buttons = rows.findLastIndex((row) => BUTTONS.test(row.text));
  const legend = rows.findLastIndex(
    (row) => /^(?:⇆|↑↓|enter) /.test(row.text.trim()) && /\b(?:enter|select|tab)\b/.test(row.text),
  );
  const asks = legend >= 0 && /\besc\b/.test(prose(rows.slice(legend))) && /dismiss/.test(prose(rows.slice(legend)));
  if (asks && rows.length - legend <= 3) return question(rows.slice(0, legend));
  if (buttons < 0 || rows.length - buttons > 5) return undefined;
  const base = { kind: "permission", options: readButtons(rows[buttons] ?? BLANK_ROW), choice: "horizontal" } as const;
  const body = withoutBlankEnds(rows.slice(1, buttons));
  if (base.options[0]?.label !== "Confirm")
    return blockedBy({ ...base, ...permissionSubject(body, panel), hints: "esc reject" }, REASONING);
  const patterns = body.filter((row) => row.text.startsWith("- ")).map((row) => row.text.slice(2));
  const options = base.options.map(
    (option, at): ParsedOption => ({ ...option, effect: at === 0 ? "allow_always" : "other" }),
  );
  return blockedBy(
    { ...base, options, subject: patterns.join("\n") || prose(body), hints: "", confirms: "allow_always" },
    REASONING,
  );
}

function findPanel(screen: readonly Row[]): Panel {
  const end = screen.findLastIndex((row) => !isBlank(row)) + 1;
  const barred = screen[end - 1]?.text.startsWith("  ┃") === true;
  // --mini draws no bar: its panel is the indented block at the bottom.
  const top =
    screen.findLastIndex((row, at) => at < end && (barred ? !row.text.startsWith("  ┃") : /^\S/.test(row.text))) + 1;
  const rows = screen.slice(top, end).map((row) => sliceRow(row, barred ? 5 : 2));
  const title = Math.max(
    0,
    rows.findIndex((row) => row.text.startsWith("△ ")),
  );
  const bodyRows = withoutBlankEnds(rows.slice(title + 3, -1)).length;
  const full = barred ? rows.length >= Math.min(FULL_PANEL_ROWS, screen.length - 4) : bodyRows >= 5;
  return { rows: withoutBlankEnds(rows.slice(title)), above: screen.slice(0, top), full };
}

function readButtons(row: Row): ParsedOption[] {
  const labels = (BUTTONS.exec(row.text)?.[0] ?? "").trim().split(/ {2,}/);
  const backgroundOf = (index: number): string => styleAt(row, index).background;
  // The gap between two buttons has the bar's own colour.
  const bar = backgroundOf(row.text.indexOf(labels[1] ?? "") - 2);
  return labels.map((label) => ({ label, selected: backgroundOf(row.text.indexOf(label)) !== bar }));
}

function permissionSubject(
  body: readonly Row[],
  panel: Panel,
): Pick<ParsedDialog, "subject" | "action" | "detail" | "truncated"> {
  const [title = [], ...rest] = paragraphs(body);
  const about = prose(title).slice(2);
  const detail = verbatim(body.slice(title.length));
  if (!panel.rows[0]?.text.startsWith("△")) return { subject: prose(body), truncated: true };
  if (prose(title).startsWith("# ")) {
    const subject = detail.replace(/^\$ /, "");
    return {
      action: "command",
      subject,
      truncated: rest.length === 0 || (panel.full && !endsWithCommand(panel.above, subject)),
    };
  }
  const [, verb = "", object = about] =
    /^(Edit|Write|Read|List|WebFetch|Call tool|Access external directory) (.*)/.exec(about) ?? [];
  const action = /^(?:Edit|Write)/.test(verb)
    ? "edit"
    : /^(?:Read|List|Access)/.test(verb)
      ? "read"
      : verb === "WebFetch"
        ? "fetch"
        : "tool";
  return { action, subject: action === "fetch" ? unspaced(object) : object, detail };
}

/** The conversation shows the pending command uncut, which proves that the panel does too when the two agree. */
function endsWithCommand(above: readonly Row[], command: string): boolean {
  const start = above.findLastIndex((row) => row.text.startsWith("     $ "));
  const rows = above.slice(start).filter((row) => !row.text.startsWith("     ▣"));
  return start >= 0 && unspaced(prose(rows)) === unspaced(`$${command}`);
}

function question(rows: readonly Row[]): Reading {
  const base = { kind: "question", choice: "digit", hints: "esc dismiss" } as const;
  const list = readNumberedList(rows, { pointers: "" });
  const blocks = paragraphs(rows.slice(0, list?.start)).map(prose);
  const [first = "", ...more] = blocks.length > 1 && / Confirm$/.test(blocks[0] ?? "") ? blocks.slice(1) : blocks;
  if (!list) {
    return blockedBy(
      { ...base, subject: first, detail: more.join("\n"), options: [enterOption("Submit answers")] },
      REASONING,
    );
  }
  const options = list.options.map((option): ParsedOption => {
    const row =
      rows.slice(list.start).find(({ text }) => text.trimStart().startsWith(`${option.number}. `)) ?? BLANK_ROW;
    const selected = styleAt(row, row.text.indexOf(".")).background !== styleAt(row, -1).background;
    return { ...option, selected, ...(option.label === "Type your own answer" && { field: { openKey: "Enter" } }) };
  });
  const own = options.find(({ field }) => field);
  const typing = own?.selected && own.description !== undefined;
  if (own && typing) own.field = {};
  const subject = [first, ...more].join("\n").replace(/ \( ?select all that apply\)$/, "");
  const kind = /^Plan at .* is complete|switch to the build agent/.test(subject) && !own ? "plan" : "question";
  const draft = typing && own.description !== "Type your own answer" ? own.description : undefined;
  return blockedBy(
    { ...base, kind, subject, options, nextPageKey: "Tab", choice: typing ? "vertical" : "digit" },
    REASONING,
    draft,
  );
}
