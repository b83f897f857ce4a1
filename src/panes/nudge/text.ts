import { unspaced } from "../../agents/kit/rows.js";
import { refusal } from "../../text/errors.js";
import { changesPermissions } from "../dialog/effect.js";
import type { Inspection } from "../inspect.js";
import { markTurnStart } from "../watch/turn-mark.js";
import { foreignApproval } from "./foreign-approval.js";
import { clearOwnDraft, isOwnDraft, rememberDraft } from "./own-draft.js";
import type { PaneControl } from "./pane-control.js";
import type { NudgeOutcome, NudgeRequest } from "./request.js";
import { cleanText, ENTER_DELAY_MS, safeMessage, slashCommand } from "./safe-text.js";
import { requireWitnessForText } from "./witness.js";

const ARRIVAL_MS = 4000;
const SUBMIT_MS = 2000;
const MAX_ENTERS = 3;
/** What most agents show in place of a long paste. */
const PASTE_LABEL = /^\[Pasted [^\]]*\]$/;

export async function sendText(control: PaneControl, request: NudgeRequest): Promise<NudgeOutcome> {
  const { program, verdict, pane } = control.now;
  if (await foreignApproval(control)) {
    throw refusal(
      "dialog_open",
      `${pane.id} shows an approval, which text and Enter could grant.`,
      "Capture the pane to read it. Ask the human to answer, or deny it with the key Escape.",
    );
  }
  const runsIt = program.role !== "agent" || verdict.mode === "shell";
  if (request.command !== undefined && runsIt)
    throw refusal("shell", `${pane.id} shows no agent's prompt to take a slash command.`, "Check the pane.");
  if (runsIt) control.guard.permitShell({ line: request.text ?? "" }, control.now);
  refuseUnlessOpen(control.now, await isOwnDraft(control));
  requireWitnessForText(control.now);
  if (program.role !== "agent") return typeLine(control, cleanText(request.text ?? ""));
  if (request.command === undefined)
    return submit(control, (runsIt ? cleanText : safeMessage)(request.text ?? ""), true);
  const command = slashCommand(request.command, control.now.driver);
  const [name = ""] = command.split(" ");
  if (changesPermissions(name))
    control.guard.requireSetting("allow_always", `${name} can change what the agent may do`);
  return submit(control, command, false);
}

function refuseUnlessOpen({ pane, verdict, reading }: Inspection, draftIsOurs: boolean): void {
  if (verdict.dialog || verdict.state === "blocked") {
    throw refusal(
      "dialog_open",
      `${pane.id} waits for ${verdict.waiting_for}. Text and Enter would answer that dialog.`,
      "Check the pane, and answer with option.",
    );
  }
  if (verdict.state === "unknown" || reading.inputHidden) {
    throw refusal(
      "unknown_screen",
      `no input box is recognised in ${pane.id}. ${verdict.reasoning}`,
      "Capture the pane to see what it shows.",
    );
  }
  if (verdict.draft && !draftIsOurs)
    throw refusal(
      "draft",
      `${pane.id} holds text that someone typed and has not sent.`,
      "Try later, or ask the human to send or clear it.",
    );
}

/** Pastes, sees the text in the input box, presses Enter, and sees it leave. */
async function submit(control: PaneControl, text: string, startsTurn: boolean): Promise<NudgeOutcome> {
  const { draft } = control.now.verdict;
  if (draft && unspaced(draft) !== unspaced(text)) await clearOwnDraft(control);
  const before = control.now.snapshot.screen;
  const label = control.now.driver?.pasteLabel ?? PASTE_LABEL;
  await rememberDraft(control, text);
  control.context.signal.throwIfAborted();
  control.finishRegardless();
  if (!control.now.verdict.draft) await control.send({ paste: text });
  await control.until(({ verdict }) => verdict.dialog !== undefined || isOurs(verdict.draft, text, label), ARRIVAL_MS);
  await control.pause(ENTER_DELAY_MS);
  const lastWord = text.split(" ").at(-1)?.replace(/^\//, "");
  const offersOther = ({ reading }: Inspection): boolean =>
    Boolean(reading.highlighted) && reading.highlighted?.replace(/^\//, "") !== lastWord;
  // A list of completions can lag behind the text.
  if (offersOther(await control.look())) await control.until((seen) => !offersOther(seen), SUBMIT_MS);
  const { verdict, reading } = control.now;
  const blocked = reading.highlighted ? offersOther(control.now) : verdict.dialog !== undefined;
  // No dialog can open on an idle agent, so there Enter is safe even if the box is slow to show the paste.
  const unseen = verdict.state === "idle" && !verdict.draft && control.now.snapshot.screen === before;
  if (blocked || !(isOurs(verdict.draft, text, label) || unseen)) {
    const why = blocked
      ? "a dialog or a list of other commands opened"
      : verdict.draft
        ? "the input box holds other text too"
        : "it did not show in the input box";
    return {
      outcome: "unconfirmed",
      note: `The text was pasted, but ${why}, so Enter was not pressed. It may be left as a draft.`,
    };
  }
  if (verdict.draft) await rememberDraft(control, text, verdict.draft);
  const busy = verdict.state === "working" || verdict.resolves_itself === true;
  if (startsTurn) await markTurnStart(control.now, control.context);
  for (let enters = 0; enters < MAX_ENTERS; enters++) {
    await control.send({ key: "Enter", whileShowing: [verdict.draft?.split("\n").at(-1) ?? ""] });
    const moved = ({ verdict: now }: Inspection): boolean =>
      now.state !== "unknown" && (now.draft !== verdict.draft || (unseen && now.state !== "idle"));
    const left = await control.until(moved, SUBMIT_MS);
    const now = control.now.verdict;
    const stays = verdict.draft === undefined ? now.draft !== undefined : now.draft?.includes(verdict.draft);
    if (control.gone || (left && !stays)) return { outcome: busy && startsTurn ? "queued" : "submitted" };
    // A second Enter could approve a dialog, or send what a person has begun to type.
    if (left || unseen || now.dialog || now.draft !== verdict.draft) break;
  }
  return {
    outcome: "unconfirmed",
    note: "Enter was pressed, but the text was not seen to leave the input box. Check the pane before sending again.",
  };
}

/** The box shows the whole text, a label for it, or, when it scrolls, its end. */
function isOurs(draft: string | undefined, text: string, label: RegExp): boolean {
  if (!draft) return false;
  const [shown, ours] = [unspaced(draft), unspaced(text)];
  return (
    shown === ours ||
    label.test(draft) ||
    (ours.endsWith(shown) && (draft.includes("\n") || text.trimEnd().endsWith(`\n${draft}`)))
  );
}

/** Only an editor gets an Escape, and only to reach its command line. */
async function typeLine(control: PaneControl, text: string): Promise<NudgeOutcome> {
  control.finishRegardless();
  const isExCommand = /^n?vi/.test(control.now.program.name) && /^:./.test(text);
  for (const key of isExCommand ? ["Escape", ":"] : []) {
    await control.send({ key });
    await control.pause(ENTER_DELAY_MS);
  }
  await control.send({ paste: isExCommand ? text.slice(1) : text });
  await control.pause(100);
  await control.look();
  if (await foreignApproval(control)) throw refusal("dialog_open", "an approval has opened.", "Check the pane.");
  await control.send({ key: "Enter" });
  await control.until(({ snapshot }) => snapshot.screen !== control.first.snapshot.screen, 500);
  return { outcome: "sent" };
}
