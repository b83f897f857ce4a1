// Codex CLI 0.177.3, full-screen and with --no-alt-screen.

import {
  BLANK_ROW,
  indentOf,
  isBlank,
  paragraphs,
  prose,
  type Row,
  sliceRow,
  splitBefore,
  styleAt,
  verbatim,
  withoutBlankEnds,
} from "../../kit/rows.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { blockedBy, type ScreenReading, unrecognised } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { turnErrorOf } from "../../kit/turn-error.js";
import { readDialog } from "./dialog.js";

interface Composer {
  above: readonly Row[];
  draft: string | undefined;
  shellMode: boolean;
  footer: readonly Row[];
}

/** A narrow pane cuts the line anywhere after the elapsed time. */
const STATUS_LINE = /^\S (.*?) ?\((?:\d+[hm] )*\d+s(?: • \S+ to interrupt\)|[^)]*…$)/;

export const screen: ScreenDriver = {
  read: readScreen,
  labels: {
    allow_once:
      /^(?:allow|yes, (?:proceed|just this once|implement this plan|clear context and implement|grant these permissions for this turn))$/i,
  },
  keys: { interrupt: ["Escape"], widen: ["BTab"], view: ["C-a"] },
  spaceAfterCommand: true,
};

function readScreen(rows: readonly Row[], snapshot: Snapshot): ScreenReading {
  const composer = findComposer(rows);
  if (!composer) {
    const dialog = readDialog(withoutBlankEnds(rows));
    return dialog ? blockedBy(dialog, "A dialog with its key legend stands in place of the composer.") : unrecognised();
  }
  const { above, draft } = composer;
  const hints = prose(composer.footer);
  const menu = { kind: "menu", options: [], choice: "vertical", hints } satisfies Partial<ScreenReading["dialog"]>;
  if (composer.footer.some((row) => /^ {2}Browsing\b/.test(row.text))) {
    return blockedBy(
      { ...menu, subject: "Browsing", hints: "esc back" },
      "It browses past prompts, where Enter rewinds.",
    );
  }
  if (draft && hasPopup(above, draft)) {
    return blockedBy(
      { ...menu, subject: draft, hints: "esc close", completion: true },
      "A completion list is open, and would take Enter.",
      draft,
    );
  }
  const mode = composer.shellMode ? "shell" : /\bPlan mode\b/.test(hints) ? "plan" : undefined;
  return { ...readTurn(composer, snapshot.title), draft, mode, transcript: above };
}

function readTurn({ above, draft, footer }: Composer, title: string): ScreenReading {
  const entries = splitBefore(above, (row) => /^[›•◦■▸✔✗?↪⚠](?: |$)/.test(row.text)).filter(
    ([row]) => row && indentOf(row) === 0,
  );
  const pending = entries.findLastIndex(
    ([row]) => !/^• (?:Queued follow-up|Messages to be submitted)/.test(row?.text ?? ""),
  );
  const entry = entries[pending] ?? [];
  const ended = entry.some((row) => /^ {2}Worked for /.test(row.text));
  const activity = ended ? undefined : STATUS_LINE.exec(entry[0]?.text ?? "")?.[1];
  const asks = /\? \d+ questions?/.test(prose(entries.slice(pending + 1).flat()));
  const waitingFor = asks ? "an answer to a question, while it works on; the key S-Left opens it" : undefined;
  const working = (reasoning: string): ScreenReading => ({ state: "working", reasoning, activity, waitingFor });
  const spins = /(?:^|\s)[\u2801-\u28ff](?:\s|$)/.test(title);

  if (!ended && /^\S Reconnecting/.test(entry[0]?.text ?? "") && (activity !== undefined || spins)) {
    const message = prose(entry.slice(1)).replace(/^└ /, "") || "Reconnecting";
    return {
      state: "error",
      error: turnErrorOf(message, true),
      reasoning: "The status line says that it is reconnecting.",
    };
  }
  if (activity !== undefined) return working("A status line with a running clock is above the composer.");
  if (/esc to interrupt|tab to queue/.test(prose(footer)))
    return working("The footer offers to interrupt or to queue.");
  // The title also spins while MCP servers start, before any prompt.
  const fresh =
    !entries.some(([row]) => row?.text.startsWith("›")) && above.some((row) => /^ {2}>_ OpenAI Codex/.test(row.text));
  if ((spins && !fresh) || asks) return working("The title shows that a turn is still open.");
  if (/^\[ . \] Action Required/.test(title))
    return unrecognised("The title asks for action, but no known dialog is on screen.");
  if (entries.length === 0 && !draft && footer.length < 2 && !/ · [~/]/.test(prose(footer))) {
    return unrecognised("The composer has no model line yet: Codex is starting, and a dialog may follow.");
  }
  const message = prose(paragraphs(entry)[0] ?? []);
  if (/^■ (?!Conversation interrupted)/.test(message)) {
    return { state: "error", error: turnErrorOf(message, false), reasoning: "The last turn ended in an error." };
  }
  return { state: "idle", reasoning: "The composer is open, with no status line, and the title shows no turn." };
}

/** Quoted text and the look-alike fields of dialogs are indented; the composer's rules start in column 0. */
function findComposer(rows: readonly Row[]): Composer | undefined {
  const isRule = (row: Row): boolean => row.text.startsWith("───");
  const bottom = rows.findLastIndex(isRule);
  const top = rows.findLastIndex((row, at) => at < bottom && isRule(row));
  const [first = BLANK_ROW, ...more] = rows.slice(top + 1, bottom);
  const footer = rows.slice(bottom + 1).filter((row) => !isBlank(row));
  if (top < 0 || !/^[›!»](?: |$)/.test(first.text)) return undefined;
  if ([...more, ...footer].some((row) => indentOf(row) === 0) || footer.length > 4) return undefined;
  const text = verbatim([first, ...more].map((row) => sliceRow(row, 2))).trim();
  const ghost = styleAt(first, 2).dim || text === "Ask Codex to do anything";
  return {
    above: rows.slice(0, top),
    draft: (!ghost && text) || undefined,
    shellMode: first.text.startsWith("!"),
    footer,
  };
}

function hasPopup(above: readonly Row[], draft: string): boolean {
  if (!/^\/\S*$|(?:^|\s)[@$]\S*$/.test(draft)) return false;
  return above
    .slice(-20)
    .some((row) => /^› \/\S+ {2}/.test(row.text) || (row.text.startsWith("› ") && styleAt(row, 0).inverse));
}
