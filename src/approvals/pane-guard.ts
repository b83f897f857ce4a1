// Puts what the key sender is about to do through the gate.
import type { Effect } from "../agents/kit/screen-reading.js";
import { liveAgentOf, requestIn, requestOf } from "../channels/pane.js";
import type { ApprovalRequest } from "../channels/request.js";
import type { Policy } from "../core/config/panes.js";
import { type Context, settledConfig } from "../core/context.js";
import { hasMovedOn } from "../panes/identity.js";
import type { Inspection } from "../panes/inspect.js";
import type { HeldPane, KeyGuard, SeenDialog } from "../panes/nudge/guard.js";
import { placeOf } from "../project/place.js";
import { type Actor, type LastAnswer, lastAnswers } from "../store/answers.js";
import { markTypedShell } from "../store/typed-shells.js";
import { refusal } from "../text/errors.js";
import { judge, type ProposedAnswer, passGate, refusedBy } from "./gate.js";
import { recordAnswer, refuseSecondAnswer, shownAs } from "./once.js";
import { isPerson } from "./person.js";
import type { AuditTrail } from "./trail.js";

/** These neither run a line nor change the one that is being typed. */
const STOPPING_KEYS = new Set(["C-c", "C-l", "PageUp", "PageDown"]);

export interface Sender {
  by: Actor;
  granted?: boolean | undefined;
  allow_shell?: boolean | undefined;
}

export class PaneGuard implements KeyGuard {
  readonly isOwner: boolean;
  readonly sent: string[];
  /** The answer that has been permitted, and has still to pass the gate. */
  #permitted: ProposedAnswer | undefined;
  /** The record that this nudge replaced, and how many keys had been sent by then. */
  #claim: { earlier: LastAnswer | undefined; sentBefore: number } | undefined;

  constructor(
    private readonly sender: Sender,
    private readonly trail: AuditTrail,
    private readonly context: Context,
  ) {
    this.isOwner = sender.by === "owner";
    this.sent = trail.sent;
  }

  get maybePassword(): boolean {
    return this.trail.secret;
  }

  permitAnswer(effect: Effect, label: string, dialog: SeenDialog, seen: Inspection): void {
    this.#permit(requestIn(dialog, seen), effect, label, dialog.parsed.limitMenu !== undefined);
  }

  permitShell({ line, keys }: { line: string; keys?: readonly string[] }, seen: Inspection): void {
    const { pane, program } = seen;
    const what =
      program.role === "agent"
        ? `${program.name} in ${pane.id} would run this as a shell command`
        : `${pane.id} runs ${program.name}, not an agent`;
    this.requireSetting("shells", what);
    if (!this.sender.allow_shell) throw refusal("shell", `${what}.`, "If you do mean to type there, set allow_shell.");
    if (keys?.every((key) => STOPPING_KEYS.has(key))) return;
    const isLocalShell = (program.role === "shell" || program.role === "agent") && !program.relays;
    // Raw keys can recall an earlier line, or build one over several calls.
    const unjudged = !isLocalShell ? `${what} or a local shell` : keys && "raw keys can run a line that is not seen";
    if (unjudged && this.context.config.policy.shells !== true)
      throw refusedBy({ by: "setting", rule: "policy.shells to true" }, unjudged, this.context.configFile);
    const action = { kind: "command", readings: [line] } as const;
    const place = placeOf(isLocalShell ? pane.cwd : undefined, this.context);
    const request = { id: "", from: liveAgentOf(seen), subject: line, action, place, choices: [] };
    this.#permit({ ...request, kind: "permission", certainty: "exact" }, "run", "typing this");
  }

  requireSetting(name: keyof Policy, what: string): void {
    const { config, configFile } = this.context;
    if (!config.policy[name]) throw refusedBy({ by: "setting", rule: `policy.${name}` }, what, configFile);
  }

  async beforeSending(held: HeldPane, decides: boolean): Promise<void> {
    const asked = held.now;
    const { context, trail } = this;
    const isTyped = asked.program.role !== "agent";
    const answer = decides || isTyped || this.#permitted?.effect === "run" ? this.#permitted : undefined;
    if (decides && !this.#claim) refuseSecondAnswer(asked, context);
    if (decides) trail.note({ decides: shownAs(asked) });
    if (isTyped && this.sent.length === 0 && asked.pane.pid && !(await isPerson(context)))
      markTypedShell(asked.pane.pid, context);
    if (answer) {
      this.#permitted = undefined;
      const current = async (): Promise<ApprovalRequest | undefined> => {
        const now = await held.lookAgain();
        if (decides) return showsSame(asked, now) ? requestOf(now) : undefined;
        return now.program.name === asked.program.name && !now.verdict.dialog ? answer.request : undefined;
      };
      const request = (decides && requestOf(asked)) || answer.request;
      await passGate({ ...answer, request }, current, trail, {
        ...context,
        settledConfig: () => settledConfig(context),
      });
    } else if (decides || this.sent.length === 0) await trail.intend();
    if (decides && !this.#claim)
      this.#claim = { earlier: recordAnswer(asked, this.sender.by, context), sentBefore: this.sent.length };
  }

  /** Keeps the record of the last answer true, once the nudge is over. */
  finish(seen: Inspection, reacted: boolean): void {
    const { key } = liveAgentOf(seen);
    const last = lastAnswers.read(key, this.context);
    if (this.#claim?.sentBefore === this.sent.length) lastAnswers.write(key, this.#claim.earlier, this.context);
    else if (reacted && last && !last.reacted) lastAnswers.write(key, { ...last, reacted }, this.context);
  }

  #permit(request: ApprovalRequest, effect: ProposedAnswer["effect"], label: string, waitsForReset = false): void {
    this.#permitted = { request, effect, label, waitsForReset, by: this.sender.by, granted: this.sender.granted };
    judge(this.#permitted, this.context.config, this.trail, this.context);
  }
}

/** The whole dialog counts, with its white space and the place of its cursor. */
function showsSame(asked: Inspection, now: Inspection): boolean {
  const wholeOf = ({ verdict: { dialog, draft } }: Inspection): string =>
    JSON.stringify([dialog?.id, dialog?.subject, dialog?.detail, dialog?.truncated, dialog?.options, draft]);
  return wholeOf(asked) === wholeOf(now) && !hasMovedOn(asked, now);
}
