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
import {
  blockedBy,
  type DialogSubject,
  type ParsedDialog,
  type ParsedOption,
  type ScreenReading,
} from "../../kit/screen-reading.js";
import { readQuestion } from "./question.js";

interface Panel {
  /** Without the bar. */
  rows: Row[];
  above: readonly Row[];
  barred: boolean;
  /** The panel has reached its greatest height, where OpenCode cuts the text without a mark. */
  full: boolean;
  /** A diff always has a panel of that height. This says that it fills it to the last row. */
  crowded: boolean;
}

const FULL_PANEL_ROWS = 14;
/** A narrow pane cuts the row of buttons short. */
const BUTTONS = /^ ?(?:Allow once {2,}(?:Al|Re)|Confirm {2,}Cancel)/;
/** OpenCode 2 says "Always allow", and may leave it out. */
const LABELS = ["Allow once", "Allow always", "Always allow", "Reject", "Confirm", "Cancel"];
/** A status line or a panel below the bar is never taller than this. */
const MAX_ROWS_BELOW = 8;
const REASONING = "A panel with its key legend stands in place of the input box.";

export function readPanel(screen: readonly Row[]): ScreenReading | undefined {
  const panel = findPanel(screen);
  const { rows } = panel;
  const heading = rows[0]?.text ?? "";
  if (heading.startsWith("△ Reject permission")) return rejection(rows);
  const found = rows.findLastIndex((row) => BUTTONS.test(row.text));
  const buttons = found >= 0 && rows.length - found <= 5 ? found : undefined;
  if (buttons === undefined && !(panel.barred && heading.startsWith("△ "))) return readQuestion(rows, panel.barred);
  const base = {
    kind: "permission",
    options: roundTheBack(readButtons(rows[buttons ?? -1])),
    choice: "horizontal",
  } as const;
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
  const subject = /^Tell \S+ what to do differently/.exec(prose(rows.slice(1)))?.[0] ?? "Say what to do differently";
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
  const last = screen.findLastIndex((row) => !isBlank(row));
  const lastBar = screen.findLastIndex((row) => row.text.startsWith("  ┃"));
  // In the conversation a bar is followed by indented prose or by more bars, and a panel below it by neither.
  const hasPanelBelow =
    lastBar >= 0 &&
    last - lastBar <= MAX_ROWS_BELOW &&
    !screen.slice(lastBar + 1).some((row) => /^ {5}\S|^\S/.test(row.text));
  const end = (hasPanelBelow ? lastBar : last) + 1;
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
  const buttons = rows.findLastIndex((row) => BUTTONS.test(row.text));
  const crowded = full && rows.slice(Math.max(0, buttons - 3), buttons).some((row) => !isBlank(row));
  return { rows: withoutBlankEnds(rows.slice(title)), above: screen.slice(0, top), barred, full, crowded };
}

function readButtons(row: Row | undefined): ParsedOption[] {
  if (!row) return [];
  const parts = [...row.text.matchAll(/\S+(?: \S+)*/g)];
  const legend = parts.findIndex(([text]) => !/^\p{Lu}/u.test(text));
  const buttons = legend < 0 ? parts : parts.slice(0, legend);
  // The gap between two buttons has the bar's own colour. Kilo gives the other buttons that of the panel's edge.
  const plain = [(buttons[1]?.index ?? 0) - 2, -3].map((index) => styleAt(row, index).background);
  return buttons.map(({ 0: text, index }, at) => {
    const isCut = at > 0 && index + text.length === row.text.length;
    const label = (isCut && LABELS.slice(1).find((known) => known.startsWith(text))) || text;
    return { label, selected: !plain.includes(styleAt(row, index).background) };
  });
}

/** In 2.2.5 the subject gives way to a list of patterns while "Always allow" is selected, so the selection goes round it. */
function roundTheBack(options: ParsedOption[]): ParsedOption[] {
  const [once, always, reject] = options;
  if (!once || always?.label !== "Always allow" || !reject) return options;
  return [
    reject.selected ? { ...once, keys: ["Right", "Enter"] } : once,
    always,
    once.selected ? { ...reject, keys: ["Left", "Enter"] } : reject,
  ];
}

function permissionSubject(body: readonly Row[], panel: Panel): DialogSubject {
  const [title = [], ...rest] = paragraphs(body);
  const about = prose(title).slice(2);
  const detail = verbatim(body.slice(title.length));
  if (!panel.rows[0]?.text.startsWith("△")) return { subject: prose(body), truncated: true };
  // OpenCode 2 has no row above the command.
  const untitled = prose(title).startsWith("$ ");
  if (untitled || prose(title).startsWith("# ")) {
    const subject = (untitled ? verbatim(body) : detail).replace(/^ *\$ /, "");
    return {
      action: "command",
      subject,
      truncated: (rest.length === 0 && !untitled) || (panel.full && !endsWithCommand(panel.above, subject)),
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
  const scrolls = body.some((row) => / [▀▄█]$/.test(row.text)) || (action === "edit" && panel.crowded);
  return {
    action,
    subject: action === "fetch" ? unspaced(object) : object,
    detail,
    opensFolder: verb.startsWith("Access") || undefined,
    truncated: scrolls || verb === "" || (action !== "edit" && panel.full),
  };
}

/** The conversation shows the pending command uncut, which proves that the panel does too when the two agree. */
function endsWithCommand(above: readonly Row[], command: string): boolean {
  const start = above.findLastIndex((row) => row.text.startsWith("     $ "));
  const rows = above.slice(start).filter((row) => !row.text.startsWith("     ▣"));
  return start >= 0 && unspaced(prose(rows)) === unspaced(`$${command}`);
}
