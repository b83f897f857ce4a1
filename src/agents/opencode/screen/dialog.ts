// OpenCode 1.19.5: a permission panel replaces the input box. Selection shows only as a background colour.

import { enterOption } from "../../kit/option-list.js";
import {
  isBlank,
  paragraphs,
  prose,
  type Row,
  sliceRow,
  styleAt,
  unspaced,
  verbatim,
  withoutBlankEnds,
} from "../../kit/rows.js";
import { blockedBy, type ParsedDialog, type ParsedOption, type ScreenReading } from "../../kit/screen-reading.js";
import { readQuestion } from "./question.js";

interface Panel {
  /** Without the bar. */
  rows: Row[];
  above: readonly Row[];
  barred: boolean;
  /** The panel has reached its greatest height, where OpenCode cuts the text without a mark. */
  full: boolean;
}

const FULL_PANEL_ROWS = 14;
/** A narrow pane cuts the row of buttons short. */
const BUTTONS = /^ ?(?:Allow once {2,}Al|Confirm {2,}Cancel)/;
const PERMISSION_LABELS = ["Allow once", "Allow always", "Reject"];
const REASONING = "A panel with its key legend stands in place of the input box.";

export function readPanel(screen: readonly Row[]): ScreenReading | undefined {
  const panel = findPanel(screen);
  const { rows } = panel;
  const heading = rows[0]?.text ?? "";
  if (heading.startsWith("△ Reject permission")) return rejection(rows);
  const found = rows.findLastIndex((row) => BUTTONS.test(row.text));
  const buttons = found >= 0 && rows.length - found <= 5 ? found : undefined;
  if (buttons === undefined && !(panel.barred && heading.startsWith("△ "))) return readQuestion(rows, panel.barred);
  const base = { kind: "permission", options: readButtons(rows[buttons ?? -1]), choice: "horizontal" } as const;
  const body = withoutBlankEnds(rows.slice(1, buttons));
  if (!heading.startsWith("△ Always allow") && base.options[0]?.label !== "Confirm") {
    return blockedBy({ ...base, ...permissionSubject(body, panel), hints: "esc reject" }, REASONING);
  }
  const patterns = body.filter((row) => row.text.startsWith("- ")).map((row) => row.text.slice(2));
  const options = base.options.map(
    (option, at): ParsedOption => ({ ...option, effect: at === 0 ? "allow_always" : "other" }),
  );
  return blockedBy(
    { ...base, options, subject: patterns.join("\n") || prose(body), hints: "", confirms: "allow_always" },
    REASONING,
  );
}

/** The second stage of Reject, with a field for feedback. --mini repeats the subject there as a placeholder. */
function rejection(rows: readonly Row[]): ScreenReading {
  const subject = "Tell OpenCode what to do differently";
  const typed = prose(paragraphs(rows).slice(2).flat()).replace(/ ?enter confirm.*/, "");
  const options = [enterOption("Reject", { effect: "deny" })];
  const dialog: ParsedDialog = {
    kind: "permission",
    subject,
    options,
    choice: "horizontal",
    hints: "",
    confirms: "deny",
  };
  return blockedBy(dialog, REASONING, (typed !== subject && typed) || undefined);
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
  return { rows: withoutBlankEnds(rows.slice(title)), above: screen.slice(0, top), barred, full };
}

function readButtons(row: Row | undefined): ParsedOption[] {
  if (!row) return [];
  const labels = row.text.includes("Allow once") ? PERMISSION_LABELS : ["Confirm", "Cancel"];
  const starts = [...row.text.matchAll(/(?<=^ ?| {2})\S/g)].map(({ index }) => index);
  // The gap between two buttons has the bar's own colour.
  const bar = styleAt(row, (starts[1] ?? 0) - 2).background;
  return labels
    .slice(0, starts.length)
    .map((label, at) => ({ label, selected: styleAt(row, starts[at] ?? 0).background !== bar }));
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
