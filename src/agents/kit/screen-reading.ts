import type { Row } from "./rows.js";

export const STATES = ["blocked", "error", "unknown", "idle", "working", "not_agent"] as const;
export type State = (typeof STATES)[number];
export type DialogKind = "permission" | "question" | "plan" | "trust" | "login" | "menu";
export type ErrorKind = "rate_limit" | "api_error";
export type Effect = "allow_once" | "allow_always" | "deny" | "other";

/** What a parser makes of a screen. Nothing in it is redacted yet. */
export interface ScreenReading {
  state: State;
  reasoning: string;
  dialog?: ParsedDialog | undefined;
  error?: TurnError | undefined;
  /** Text that someone typed and has not sent. */
  draft?: string | undefined;
  /** The word that Enter would put in place of the draft's last, from an open list of completions. */
  highlighted?: string | undefined;
  /** Such as `plan` or `auto`. In `shell`, the input box runs commands. */
  mode?: string | undefined;
  activity?: string | undefined;
  subagents?: number | undefined;
  waitingFor?: string | undefined;
  /** The state rests on what is missing from the screen, so another witness overrules it. */
  tentative?: boolean;
  /** The title shows a state that it is known not to mean on this screen. */
  titleMisleads?: boolean;
  /** The parser knows this screen, and knows that its state cannot be told, so the general reader is not asked. */
  recognised?: boolean;
  /** How much of the context window is used, where the screen says so. */
  contextPercent?: number | undefined;
  /** The view has no input box. */
  inputHidden?: boolean;
  /** The conversation above the input box, by which one finished turn is told from the next. */
  transcript?: readonly Row[];
  /** What stands in for that where there is no screen. */
  turnId?: string;
}

export interface TurnError {
  kind: ErrorKind;
  message: string;
  retrying: boolean;
  /** The fault is the server's or the network's, so the same request may pass later. */
  transient: boolean;
  retryInSeconds?: number | undefined;
  resetsAt?: string | undefined;
}

export interface ParsedDialog {
  kind: DialogKind;
  subject: string;
  /** What a permission is for. */
  action?: "command" | "edit" | "read" | "fetch" | "tool" | undefined;
  /** The rest of what the dialog says: a reason, a diff, a plan, a tool's arguments. */
  detail?: string | undefined;
  /** The fields of a form as they stand. Filling them in does not make it another dialog. */
  form?: string;
  /** Part of what would be approved is off screen: of the command, the path, the diff, the plan or the grant. */
  truncated?: boolean;
  /** The rows of a command of several lines may be drawn over each other, so some of them can be garbled or missing. */
  overdrawn?: boolean;
  /** What else an approval gives, such as a wider sandbox. It completes "something that ...". */
  grant?: string | undefined;
  /** Why it is never approved unasked, however harmless it looks. It completes "something that ...". */
  caveat?: string | undefined;
  /** The files of an edit, where more is known of them than their names. */
  files?: { path: string; change?: "create" | "update" | "delete" | undefined }[] | undefined;
  /** The command is input for a program that is already running. */
  typed?: boolean | undefined;
  /** The dialog does not say which file or plan it is about, so the subject only stands in for that. */
  unnamed?: boolean | undefined;
  /** The subject is a folder, and the dialog does not say what is to be done in it. A yes may be all that a command needs. */
  opensFolder?: boolean | undefined;
  /** It is a bare question that takes `y` or `n`. */
  byLetter?: boolean | undefined;
  /** The lines above the options, for a dialog whose parts could not be told apart. */
  seen?: string[] | undefined;
  /** The call in the session log that the dialog is about. The subject is then exact. */
  call?: { id: string } | undefined;
  /** The folders in which the log says that the command may run. They may be relative to the agent's own. */
  folders?: string[] | undefined;
  options: ParsedOption[];
  /** How an option is chosen: by its digit, or by moving to it and pressing Enter. */
  choice: "digit" | "vertical" | "horizontal";
  /** The dialog's own key legend. */
  hints: string;
  /** A key that must come before any other. */
  firstKey?: string | undefined;
  /** The key that ticks the selected option of a multi-select list, where Enter does not. */
  toggleKey?: string;
  /** The key that leaves a multi-select page, where no option does. */
  nextPageKey?: string;
  /** The list scrolls, and more options are out of sight. */
  scrolls?: boolean;
  /** The width in which it is drawn, where that is less than the pane's. */
  columns?: number | undefined;
  /** A limit opened this menu. `wait` is the label of the option that closes it and buys nothing. */
  limitMenu?: { wait: string };
  /** This is a list of completions for the draft. */
  completion?: boolean;
  /** What tells this dialog from another, where its subject changes as it is typed into. */
  identity?: string | undefined;
  /** This is the second stage of an answer with this effect. */
  confirms?: Effect;
}

/** The caveat of a dialog that the owner's own rule or hook in the agent brought about. */
export const OWNER_WANTS_ASKING = "is kept for a person by the agent's own settings";

/** What an approval is about. */
export type DialogSubject = Pick<
  ParsedDialog,
  | "subject"
  | "action"
  | "detail"
  | "truncated"
  | "opensFolder"
  | "overdrawn"
  | "grant"
  | "caveat"
  | "files"
  | "typed"
  | "unnamed"
>;

export interface ParsedOption {
  label: string;
  description?: string | undefined;
  /** Absent when the option has no digit. */
  number?: number | undefined;
  selected: boolean;
  /** Present in a multi-select list. */
  checked?: boolean | undefined;
  hotkey?: string | undefined;
  /** Set where the label alone would mislead. */
  effect?: Effect;
  /** The option takes free text. `openKey` opens its field once the option is selected; `filled` says that it holds text, and `typed` that it ignores a paste. */
  field?: { openKey?: string | undefined; filled?: boolean; typed?: boolean };
  /** The option ends a multi-select page. */
  submits?: boolean;
  /** Set where the options' order on screen does not give the keys. */
  keys?: string[];
}

export function blockedBy(dialog: ParsedDialog, reasoning: string, draft?: string): ScreenReading {
  return { state: "blocked", dialog, reasoning, draft };
}

export function unrecognised(reasoning = "Neither the input box nor a known dialog is on screen."): ScreenReading {
  return { state: "unknown", reasoning };
}

export function undecidable(reasoning: string): ScreenReading {
  return { state: "unknown", reasoning, recognised: true };
}
