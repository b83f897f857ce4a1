import type { Effect, ParsedDialog, ParsedOption } from "../../agents/kit/screen-reading.js";

const REFUSAL =
  /^(?:no\b|reject|deny|decline|cancel|don['’]t|do not|continue without|skip|quit|exit|back\b|go back|keep planning)/i;
const STANDING =
  /always|ask again|auto[- ]?(?:mode|accept|approve)|automatically|accept edits|bypass|session|conversation|future|permanent|remember|\ball\b|project|full access|yolo|trust/i;
const ONE_TIME =
  /^(?:yes|allow|allow once|yes, (?:proceed|just this once|manually (?:approve|accept) edits|implement this plan|clear context and implement|grant these permissions for this turn))$/i;
const NEUTRAL = /^(?:modify with external editor|tell \w+ what to change|type your feedback)/i;

/** What choosing an option grants. A label that is not known to be a refusal or a one-time approval grants the most. */
export function effectOf(option: ParsedOption, dialog: ParsedDialog): Effect {
  const { label } = option;
  if (option.effect) return option.effect;
  // The model writes the answers to its own questions, and they change no permission.
  if (dialog.kind === "question" || dialog.kind === "login") return "other";
  if (dialog.kind === "menu") return menuEffect(option, dialog);
  if (REFUSAL.test(label)) return "deny";
  if (dialog.kind === "trust") return "allow_always";
  if (NEUTRAL.test(label)) return "other";
  if (ONE_TIME.test(label)) return "allow_once";
  // Claude Code lets a note be added to the first option: "Yes, use pnpm".
  const amended = dialog.kind === "permission" && option.number === 1 && /^Yes, /.test(label) && !STANDING.test(label);
  return amended ? "allow_once" : "allow_always";
}

function menuEffect({ label }: ParsedOption, { subject }: ParsedDialog): Effect {
  if (REFUSAL.test(label)) return "other";
  if (/^update now|\bruns `/i.test(label)) return "allow_once";
  if (/full access|approve for me|bypass|yolo|auto[- ]?(?:approve|accept|mode)|always allow|^trust/i.test(label))
    return "allow_always";
  return changesPermissions(subject) && !/read.only|\(current\)|ask for approval/i.test(label)
    ? "allow_always"
    : "other";
}

/** Whether a menu or a slash command of this name can widen what the agent may do. */
export function changesPermissions(name: string): boolean {
  return /permission|approv|sandbox|trust|hooks|yolo|auto-mode|add-dir|director(?:y|ies)|allowed-tools|polic(?:y|ies)|settings|config|full access/i.test(
    name,
  );
}
