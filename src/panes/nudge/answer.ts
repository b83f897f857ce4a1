import { plainText, unspaced } from "../../agents/kit/rows.js";
import type { Effect, ParsedDialog, ParsedOption } from "../../agents/kit/screen-reading.js";
import { isMultiSelect } from "../dialog/describe.js";
import { effectOf } from "../dialog/effect.js";
import { findOption, meansDismiss, noSuchOption } from "./choose.js";
import { OpenDialog, type OptionFinder } from "./open-dialog.js";
import type { PaneControl } from "./pane-control.js";
import { permitEffect } from "./policy.js";
import { type NudgeRequest, type Outcome, refusal } from "./request.js";
import { cleanText, ENTER_DELAY_MS } from "./safe-text.js";

const ownField: OptionFinder = ({ options }) => options.find(({ field }) => field);

export async function answerDialog(control: PaneControl, request: NudgeRequest): Promise<Outcome> {
  const dialog = new OpenDialog(control, request.dialog_id);
  const seen = dialog.current;
  const { parsed } = seen;
  const wanted = [request.option ?? []].flat();
  const answer = request.answer === undefined ? undefined : cleanText(request.answer).replace(/\s*\n\s*/g, " ");
  const permit = (effect: Effect, label: string) => permitEffect(effect, `"${label}"`, seen, control.context);
  if (wanted.length > 1 && !isMultiSelect(parsed))
    throw refusal("usage", "this dialog takes one option.", "Give one label.");
  await dialog.settle();

  const [name] = wanted;
  if (
    name !== undefined &&
    wanted.length === 1 &&
    answer === undefined &&
    !findOption(name, parsed) &&
    meansDismiss(name, parsed)
  ) {
    permit("deny", name);
    await dialog.press("Escape");
    return ending(dialog, ["dismiss"], "deny");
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
  permit(effect, option.label);
  if (option.field && answer === undefined)
    throw refusal("needs_answer", `"${option.label}" takes free text.`, "Give it as answer.");
  if (answer !== undefined && !option.field) throw noField();
  await dialog.choose(option.field ? ownField : byLabel(option.label));
  if (answer !== undefined) {
    await fill(dialog, answer);
    await dialog.press("Enter");
  }
  const result = await ending(dialog, [option.label], effect);
  return parsed.firstKey && !result.note
    ? { ...result, note: "Someone's draft was stashed first; Ctrl-S brings it back." }
    : result;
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
    unspaced(screen).split(unspaced(answer).slice(-8)).length + screen.split("[Pasted").length;
  const before = count(plainText(control.now.snapshot.screen));
  await control.send({ paste: answer });
  await control.pause(ENTER_DELAY_MS);
  if (!(await control.until(() => count(plainText(control.now.snapshot.screen)) > before, 3000))) {
    throw refusal("no_reaction", "the answer did not show in the dialog's field.", "Check the pane.");
  }
}

async function ending(dialog: OpenDialog, chosen: string[], effect?: Effect): Promise<Outcome> {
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
