import type { TurnEnding } from "../agents/kit/logged-turn.js";
import type { Style, View } from "../core/tool.js";
import { clip, fence, oneLine, plural } from "../text/format.js";
import type { Dialog, DialogOption } from "./dialog/describe.js";
import type { Verdict } from "./verdict.js";

const MAX_QUOTE_CHARS = 4000;

export const NO_PANES = "No pane fits. If tmux runs on another socket than the default, set WATCHMATE_TMUX_SOCKET.";

/** The answer, the evidence, then the next call. `wait` is the call to suggest for an agent that is busy. */
export function renderVerdict(verdict: Verdict, view: View, wait?: string): string {
  const { dialog, draft } = verdict;
  const quote = (label: string, text: string | undefined): string =>
    text ? `${label}:\n${fence(clip(text, MAX_QUOTE_CHARS))}` : "";
  return [
    headline(verdict, view.style),
    dialog
      ? renderDialog(dialog, verdict.source !== "parser", view.maxChars)
      : quote("Waiting for", verdict.waiting_for),
    quote("Error", verdict.error),
    timing(verdict),
    progress(verdict),
    quote("Status line", verdict.activity),
    quote("Unsent draft", draft),
    isCertain(verdict) ? "" : view.style.dim(why(verdict)),
    nextCall(verdict, view, wait ?? waitHint(view, [verdict.pane])),
  ]
    .filter(Boolean)
    .join("\n");
}

/** How a caller that has not waited before can wait. */
export function waitHint({ suggest }: View, panes?: string[]): string {
  return `${suggest("supervise_panes")} answers routine dialogs meanwhile; ${suggest("watch_panes", panes && { panes })} only waits`;
}

/** An agent's last reply, in the room that is left. */
export function renderReply(reply: string, roomChars: number): string {
  const room = Math.max(200, roomChars - 200);
  const cut = reply.length > room ? ` (${reply.length} characters; check_pane with max_chars gives all)` : "";
  return `Last reply${cut}:\n${fence(clip(reply, room))}`;
}

export function headline(verdict: Verdict, style: Style): string {
  const { pane, location, own, agent, program, state, mode } = verdict;
  const place = `${pane}${location ? ` (${location}${own ? ", your own pane" : ""})` : ""}`;
  if (state === "not_agent") return `${place}: not an agent${program ? ` (${program})` : ""}`;
  return `${place}: ${agent} is ${state === "error" ? "in " : ""}${stateLabel(verdict, style)}${mode ? `, in ${mode} mode` : ""}`;
}

export function stateLabel({ state, kind }: Verdict, style: Style): string {
  const paint = {
    blocked: style.yellow,
    error: style.red,
    unknown: style.magenta,
    idle: style.green,
    working: style.cyan,
    not_agent: style.dim,
  };
  return paint[state](state) + (kind ? ` (${kind})` : "");
}

/** What is going on, in one short line. Text from the screen is in quotes. */
export function summary(verdict: Verdict, maxChars = 90): string {
  const { dialog, error, waiting_for, activity, draft, mode } = verdict;
  const text = error ?? dialog?.subject ?? waiting_for ?? activity;
  const notes = [
    dialog?.risk === "high" && "high risk",
    verdict.resolves_itself && "resolves by itself",
    draft && "unsent draft",
    verdict.source !== "parser" && "a model's advice",
    mode && mode !== "manual" && `${mode} mode`,
  ];
  return [text && JSON.stringify(clip(oneLine(text), maxChars)), ...notes].filter(Boolean).join(", ");
}

/** The agent's own parser gave the state, and no other witness overruled it. */
function isCertain({ source, state, evidence = [], overruled }: Verdict): boolean {
  return source === "parser" && state !== "unknown" && evidence.includes("screen") && !overruled;
}

/** A model has read an untrusted screen, so its words are quoted like the screen's. */
function why({ source, backend, reasoning, evidence = [] }: Verdict): string {
  const witnesses = source === "parser" && evidence.length > 0 ? `: ${evidence.join(", ")}` : "";
  return `Why (${source}${backend ? `, ${backend}` : ""}${witnesses}): ${source === "parser" ? reasoning : JSON.stringify(reasoning)}`;
}

const ENDINGS: Record<TurnEnding, string> = {
  finished: "finished",
  asked: "ended with a question",
  interrupted: "was interrupted",
  denied: "ended at a denial",
  failed: "failed",
  background: "ended with background work still running",
};

function progress({ ended, context_percent }: Verdict): string {
  return [
    ended && `The last turn ${ENDINGS[ended]}.`,
    context_percent !== undefined && `Context used: ${Math.round(context_percent)}%.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function renderDialog(dialog: Dialog, advised: boolean, maxChars: number): string {
  const { id, action, risk, risk_reason, truncated, subject, detail = "", options } = dialog;
  // Two dialogs must fit into one result.
  const room = Math.max(400, (maxChars - 3000) / 2);
  const shownSubject = clip(subject, room);
  const shownDetail = clip(detail, Math.max(200, room - shownSubject.length));
  const leftOut = subject.length + detail.length - shownSubject.length - shownDetail.length;
  const facts = [
    action,
    `risk ${risk}${risk_reason ? ` (${risk_reason})` : ""}`,
    dialog.routine && "routine",
    truncated && "CUT OFF, so not all of it can be read",
  ];
  const listNotes = [dialog.multi_select && "choose any number", dialog.more_options && "more are out of sight"].filter(
    Boolean,
  );
  return [
    `Dialog ${id}: ${facts.filter(Boolean).join(", ")}`,
    fence(shownSubject),
    shownDetail && `Detail:\n${fence(shownDetail)}`,
    leftOut > 0 &&
      `${plural(leftOut, "character")} of this are not shown here. Read all of it before you approve: check the pane with max_chars ${Math.ceil((2 * (subject.length + detail.length) + 3000) / 1000) * 1000}.`,
    options.length > 0 && `Options${listNotes.length > 0 ? ` (${listNotes.join("; ")})` : ""}:`,
    ...options.map((option) => (advised ? renderAdvisedOption(option) : renderOption(option))),
  ]
    .filter(Boolean)
    .join("\n");
}

function renderOption({ label, description, effect, selected, checked, raw }: DialogOption): string {
  const notes = [
    effect !== "other" && effect,
    !raw && "takes answer",
    checked && "ticked",
    selected && "selected",
  ].filter(Boolean);
  const about = description ? `: ${JSON.stringify(clip(description, 160))}` : "";
  return `- ${JSON.stringify(label)}${notes.length > 0 ? ` [${notes.join(", ")}]` : ""}${about}`;
}

function renderAdvisedOption({ label, effect, keys, raw }: DialogOption): string {
  return `- ${JSON.stringify(label)} [${effect}]: ${raw ? "keys" : "text"} ${JSON.stringify(keys)}`;
}

function timing({ resolves_itself, retry_in_seconds, resets_at, resets_at_time, dialog }: Verdict): string {
  const seconds = retry_in_seconds ?? dialog?.resolves_in_seconds;
  if (resolves_itself)
    return `It carries on by itself${seconds === undefined ? "" : ` in ${seconds} s`}; no nudge is needed.`;
  return resets_at
    ? `The limit resets: ${JSON.stringify(resets_at)}${resets_at_time ? `, which is ${resets_at_time}` : ""}`
    : "";
}

function nextCall(
  { pane, location, own, state, dialog, draft, waiting_for, resolves_itself, source, evidence }: Verdict,
  { suggest }: View,
  wait: string,
): string {
  // A saved snapshot has no location, and nothing to act on.
  if (own || !location) return "";
  if (source !== "parser" && state !== "working")
    return `This is a model's advice, which lifts no refusal of a nudge. Check it: ${suggest("capture_pane", { pane })}`;
  if (dialog && evidence?.join() === "layout")
    return `Only the layout shows this dialog, so it cannot be answered from here. See it: ${suggest("capture_pane", { pane })}`;
  if (dialog) {
    const how =
      dialog.options.length === 0
        ? { keys: "KEYS" }
        : dialog.multi_select
          ? { options: ["LABEL", "LABEL"] }
          : { option: "LABEL" };
    return `Next: ${suggest("nudge_pane", { pane, ...how, dialog_id: dialog.id })}`;
  }
  if (state === "working" || resolves_itself) return `Next: ${wait}`;
  if (state === "unknown" || state === "blocked") return `Next: ${suggest("capture_pane", { pane })}`;
  if (state === "not_agent")
    return waiting_for ? `Next: ${suggest("nudge_pane", { pane, text: "ANSWER", allow_shell: true })}` : "";
  return draft ? "" : `Next: ${suggest("nudge_pane", { pane, text: "MESSAGE" })}`;
}
