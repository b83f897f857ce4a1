import { plainText, unspaced } from "../../agents/kit/rows.js";
import type { Effect, ParsedDialog, ParsedOption } from "../../agents/kit/screen-reading.js";
import { refusal, WatchmateError } from "../../text/errors.js";
import { isMultiSelect } from "../dialog/describe.js";
import { effectOf } from "../dialog/effect.js";
import { findOption, meansDismiss, noSuchOption } from "./choose.js";
import { expandDialog } from "./expand.js";
import { OpenDialog, type OptionFinder } from "./open-dialog.js";
import type { PaneControl } from "./pane-control.js";
import type { NudgeOutcome, NudgeRequest } from "./request.js";
import { cleanText, ENTER_DELAY_MS, safeMessage } from "./safe-text.js";
import { sendText } from "./text.js";
import { requireWitnessForAnswer } from "./witness.js";

/** Most agents end the turn on a denial. One that works on is sent the message meanwhile. */
const DENIAL_MS = 1500;

const ownField: OptionFinder = ({ options }) => options.find(({ field }) => field);

export async function answerDialog(control: PaneControl, request: NudgeRequest): Promise<NudgeOutcome> {
  const dialog = new OpenDialog(control, request.dialog_id);
  const { parsed } = dialog.current;
  const wanted = [request.option ?? []].flat();
  const answer = request.answer === undefined ? undefined : cleanText(request.answer).replace(/\s*\n\s*/g, " ");
  const permit = (effect: Effect, label: string): void => {
    if (!control.guard.isOwner) requireWitnessForAnswer(control.now, effect);
    control.guard.permitAnswer(effect, `"${label}"`, dialog.current, control.now);
  };
  if (wanted.length > 1 && !isMultiSelect(parsed))
    throw refusal("usage", "this dialog takes one option.", "Give one label.");
  if (answer !== undefined) control.now.pane.multiplexer.refuseText?.(answer, control.guard.maybePassword);
  await dialog.settle();

  const [name] = wanted;
  if (name !== undefined && wanted.length === 1 && !findOption(name, parsed) && meansDismiss(name, parsed)) {
    permit("deny", name);
    const message = messageOf(request);
    await dialog.press("Escape", { decides: true });
    return withMessage(await ending(dialog, ["dismiss"], "deny"), message, control);
  }
  // Scrolling to a hidden option already presses keys.
  if (parsed.scrolls && parsed.kind === "question") permit("other", name ?? "An answer");
  if (isMultiSelect(parsed)) {
    permit("other", wanted.join(", "));
    return ending(dialog, await answerMany(dialog, wanted, answer));
  }

  const search: OptionFinder = name === undefined ? ownField : (now) => findOption(name, now);
  const option = (await dialog.reveal(search)) ? search(dialog.current.parsed) : undefined;
  if (!option) throw name === undefined ? noField() : noSuchOption(name, parsed);
  const effect = effectOf(option, parsed);
  const wouldRead = effect.startsWith("allow") && !control.guard.isOwner && !control.context.config.policy.unreadable;
  if (wouldRead && parsed.truncated) {
    // Whatever the policy would refuse even in full is refused now, with no key.
    control.guard.permitAnswer(
      effect,
      `"${option.label}"`,
      { ...dialog.current, shown: { ...dialog.current.shown, truncated: false } },
      control.now,
    );
    const expanded = await expandDialog(dialog);
    if (expanded) return expanded;
  }
  permit(effect, option.label);
  const message = effect === "deny" && !option.field ? messageOf(request) : undefined;
  if (option.field && answer === undefined)
    throw refusal("needs_answer", `"${option.label}" takes free text.`, "Give it as answer.");
  if (answer !== undefined && !option.field && message === undefined) throw noField();
  await dialog.choose(option.field ? ownField : byLabel(option.label));
  if (answer !== undefined && option.field) {
    await fill(dialog, answer);
    await dialog.press("Enter", { decides: true });
  }
  const result = await withMessage(await ending(dialog, [option.label], effect), message, control);
  return parsed.firstKey && !result.note
    ? { ...result, note: "Someone's draft was stashed first; Ctrl-S brings it back." }
    : result;
}

/** It is checked before the denial, so that a message which cannot be sent refuses the whole nudge. */
function messageOf({ answer }: NudgeRequest): string | undefined {
  return answer === undefined ? undefined : safeMessage(answer);
}

/** Tells the agent why it was denied, once its input box is back. */
async function withMessage(
  denial: NudgeOutcome,
  text: string | undefined,
  control: PaneControl,
): Promise<NudgeOutcome> {
  if (text === undefined) return denial;
  if (denial.outcome !== "answered" || control.gone)
    return { ...denial, messageUnsent: true, note: `${denial.note ?? ""} The message was not sent.`.trim() };
  await control.until(({ verdict }) => verdict.state === "idle" || verdict.dialog !== undefined, DENIAL_MS);
  try {
    const sent = await sendText(control, { pane: control.now.pane.id, text });
    if (sent.outcome === "unconfirmed") return { ...denial, messageUnsent: true, note: sent.note };
    return { ...denial, startedTurn: true, note: sent.note ?? `The message was ${sent.outcome}.` };
  } catch (error) {
    if (!(error instanceof WatchmateError)) throw error;
    return { ...denial, messageUnsent: true, note: `The message was not sent. ${error.message}` };
  }
}

/** Leaves exactly the wanted options ticked, then ends the page. */
async function answerMany(
  dialog: OpenDialog,
  wanted: readonly string[],
  answer: string | undefined,
): Promise<string[]> {
  const chosen: string[] = [];
  for (const name of wanted) {
    const search: OptionFinder = (now) => findOption(name, now);
    const option = (await dialog.reveal(search)) ? search(dialog.current.parsed) : undefined;
    if (!option) throw noSuchOption(name, dialog.current.parsed);
    if (option.field && answer === undefined)
      throw refusal("needs_answer", `"${option.label}" takes free text.`, "Give it as answer.");
    if (!option.field && !option.submits) chosen.push(option.label);
  }
  const toggle = (label: string): Promise<void> =>
    dialog.change(() => dialog.choose(byLabel(label)), `"${label}" did not toggle.`);
  // Naming only the button submits what is ticked already.
  const strays =
    chosen.length > 0 || answer !== undefined
      ? dialog.current.parsed.options.filter((option) => option.checked && !chosen.includes(option.label))
      : [];
  for (const { label } of strays) await toggle(label);
  for (const label of chosen) {
    if ((await dialog.reveal(byLabel(label))) && !byLabel(label)(dialog.current.parsed)?.checked) await toggle(label);
  }
  if (answer !== undefined) {
    if (!(await dialog.reveal(ownField))) throw noField();
    await dialog.choose(ownField);
    await fill(dialog, answer);
    if (!ownField(dialog.current.parsed)?.checked) await dialog.step("Enter");
  }
  const { nextPageKey } = dialog.current.parsed;
  await (nextPageKey
    ? dialog.press(nextPageKey)
    : dialog.choose(({ options }) => options.find(({ submits }) => submits)));
  return answer === undefined ? chosen : [...chosen, answer];
}

/** Pastes into the open field, and sees the text arrive there. */
async function fill(dialog: OpenDialog, answer: string): Promise<void> {
  const { control } = dialog;
  await control.pause(ENTER_DELAY_MS);
  await control.look();
  const { parsed } = dialog.current;
  if (control.now.verdict.draft || parsed.options.some(({ field }) => field?.filled)) {
    throw refusal("draft", "someone has already typed into the dialog's field.", "Ask the human to send or clear it.");
  }
  const count = (screen: string): number =>
    unspaced(screen).split(unspaced(answer).slice(-8)).length + screen.split("[Paste").length;
  const before = count(plainText(control.now.snapshot.screen));
  const typed = parsed.options.some(({ field }) => field?.typed);
  // Typed text is live keys, among which a tab is no white space.
  await control.send({ paste: typed ? answer.replaceAll("\t", " ") : answer, typed });
  await control.pause(ENTER_DELAY_MS);
  if (!(await control.until(() => count(plainText(control.now.snapshot.screen)) > before, 3000))) {
    throw refusal("no_reaction", "the answer did not show in the dialog's field.", "Check the pane.");
  }
}

async function ending(dialog: OpenDialog, chosen: string[], effect?: Effect): Promise<NudgeOutcome> {
  const { control } = dialog;
  if (!(await dialog.closes())) {
    return {
      outcome: "unconfirmed",
      chosen,
      note: "The key was sent, but the dialog was not seen to close. It was not repeated.",
    };
  }
  const { reading, verdict } = control.now;
  const [confirm] = reading.dialog?.options ?? [];
  if (control.gone || !effect || reading.dialog?.confirms !== effect || !confirm || !verdict.dialog)
    return { outcome: "answered", chosen };
  const second = new OpenDialog(control, verdict.dialog.id);
  await second.choose(byLabel(confirm.label));
  return ending(second, chosen);
}

function byLabel(label: string): OptionFinder {
  return ({ options }: ParsedDialog): ParsedOption | undefined => options.find((option) => option.label === label);
}

function noField(): Error {
  return refusal(
    "no_field",
    "that choice takes no free text.",
    "Choose an option without answer, then send text once the dialog has closed.",
  );
}
