// Codex CLI 0.177.3, full-screen and with --no-alt-screen.

import { indentOf, paragraphs, prose, type Row, splitBefore, styleAt, withoutBlankEnds } from "../../kit/rows.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { blockedBy, type ScreenReading, undecidable, unrecognised } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { turnErrorOf } from "../../kit/turn-error.js";
import { type Composer, findComposer, STATUS_FOOTER } from "./composer.js";
import { readDialog } from "./dialog.js";

/** A narrow pane cuts the line anywhere after the elapsed time. With animations off it has no bullet. */
const STATUS_LINE =
  /^(?:[^\w\s›] )?([^\s›].*?)? ?\((?:\d+[hm] )*\d+s(?: [•·|,] [^)]*\b(?:esc|interrupt|ctrl)[^)]*\)|[^)]*…$)/i;
const SPINNING_TITLE = /(?:^|\s)[\u2801-\u28ff](?:\s|$)/;

export const screen: ScreenDriver = {
  read: readScreen,
  paint: { pointer: "›", side: "│" },
  signature: /^ {0,2}› |\bCodex\b/m,
  titleSays: (title) =>
    SPINNING_TITLE.test(title) ? "working" : /^\[ . \] Action Required/.test(title) ? "blocked" : undefined,
  labels: {
    allow_once:
      /^(?:allow|yes, (?:proceed|just this once|implement this plan|clear context and implement|grant these permissions for this turn))$/i,
  },
  keys: { clearDraft: "C-c", interrupt: ["Escape"], widen: ["BTab"], view: ["C-a"] },
  spaceAfterCommand: true,
};

function readScreen(rows: readonly Row[], snapshot: Snapshot): ScreenReading {
  const composer = findComposer(rows);
  const dialog = composer?.certain ? undefined : readDialog(withoutBlankEnds(rows));
  if (dialog)
    return { ...blockedBy(dialog, "A dialog with its key legend stands in place of the composer."), tentative: true };
  if (!composer || !(composer.certain || hasPopup(composer))) return unrecognised();
  const { above, draft } = composer;
  const hints = prose(composer.footer);
  const menu = { kind: "menu", options: [], choice: "vertical", hints } satisfies Partial<ScreenReading["dialog"]>;
  if (composer.footer.some((row) => /^ {2}Browsing\b/.test(row.text))) {
    return blockedBy(
      { ...menu, subject: "Browsing", hints: "esc back" },
      "It browses past prompts, where Enter rewinds.",
    );
  }
  if (draft && hasPopup(composer)) {
    return blockedBy(
      { ...menu, subject: draft, hints: "esc close", completion: true },
      "A completion list is open, and would take Enter.",
      draft,
    );
  }
  const mode = composer.shellMode ? "shell" : /\bPlan mode\b/.test(hints) ? "plan" : undefined;
  const [, left, used] = /(\d+)% (?:context )?left|(\d+)% used/.exec(/context/i.test(hints) ? hints : "") ?? [];
  const contextPercent = left ? 100 - Number(left) : used ? Number(used) : undefined;
  return { ...readTurn(composer, snapshot.title), draft, mode, contextPercent, transcript: above };
}

function readTurn({ above, draft, footer }: Composer, title: string): ScreenReading {
  const entries = splitBefore(
    above,
    (row) => /^[^\w\s`"'([/│╭╰─](?: |$)/.test(row.text) || STATUS_LINE.test(row.text),
  ).filter(([row]) => row && indentOf(row) === 0);
  const pending = entries.findLastIndex(
    ([row]) => !/^• (?:Queued follow-up|Messages to be submitted)/.test(row?.text ?? ""),
  );
  const entry = entries[pending] ?? [];
  const ended = entry.some((row) => /^ {2}Worked for /.test(row.text));
  const activity = ended ? undefined : statusIn(entry);
  const asks = /\? \d+ questions?/.test(prose(entries.slice(pending + 1).flat()));
  const waitingFor = asks ? "an answer to a question, while it works on; the key S-Left opens it" : undefined;
  const working = (reasoning: string): ScreenReading => ({ state: "working", reasoning, activity, waitingFor });
  const spins = SPINNING_TITLE.test(title);

  if (!ended && /^\S Reconnecting/.test(entry[0]?.text ?? "") && (activity !== undefined || spins)) {
    const message = prose(entry.slice(1)).replace(/^└ /, "") || "Reconnecting";
    return {
      state: "error",
      error: turnErrorOf(message, true),
      reasoning: "The status line says that it is reconnecting.",
    };
  }
  if (activity !== undefined) return working("A status line with a running clock is above the composer.");
  if (/\besc (?!again|esc)(?:to )?(?:interrupt|stop|cancel|abort)|tab to queue/i.test(prose(footer)))
    return working("The footer offers to interrupt or to queue.");
  // The title also spins while MCP servers start, before any prompt.
  const fresh =
    !entries.some(([row]) => row?.text.startsWith("›")) &&
    above.some((row) => /^(?: {2}|│ )>_ OpenAI Codex/.test(row.text));
  if ((spins && !fresh) || asks) return working("The title shows that a turn is still open.");
  if (entries.length === 0 && !draft && footer.length < 2 && !/ · [~/]|context/i.test(prose(footer))) {
    return undecidable("The composer has no model line yet: Codex is starting, and a dialog may follow.");
  }
  const message = prose(paragraphs(entry)[0] ?? []);
  if (/^■ (?!Conversation interrupted)/.test(message)) {
    return { state: "error", error: turnErrorOf(message, false), reasoning: "The last turn ended in an error." };
  }
  return {
    state: "idle",
    reasoning: "The composer is open, with no status line, and the title shows no turn.",
    titleMisleads: spins,
  };
}

function statusIn([first]: readonly Row[]): string | undefined {
  const found = STATUS_LINE.exec(first?.text ?? "");
  return found ? (found[1] ?? "") : undefined;
}

/** The list of completions stands above the composer, and up to 0.172 in place of its footer. */
function hasPopup({ above, draft = "", footer }: Composer): boolean {
  if (!/^\/\S*$|(?:^|\s)[@$]\S*$/.test(draft)) return false;
  const isChosen = (row: Row): boolean =>
    /^› \/\S+ {2}/.test(row.text) || (row.text.startsWith("› ") && styleAt(row, 0).inverse);
  return (
    above.slice(-20).some(isChosen) ||
    (footer.length > 0 && !STATUS_FOOTER.test(prose(footer)) && /^ {2}[\w/.]/.test(footer[0]?.text ?? ""))
  );
}
