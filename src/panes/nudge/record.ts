import { randomUUID } from "node:crypto";
import type { Context } from "../../core/context.js";
import { type AuditEntry, appendAudit, callerFieldsOf, readNudges } from "../../store/audit.js";
import { errorMessage } from "../../text/errors.js";
import { paneFieldsOf } from "../audit-fields.js";
import { screenIdOf } from "../identity.js";
import type { Inspection } from "../inspect.js";
import { paneKey } from "../multiplexers/multiplexer.js";
import { type NudgeRequest, refusal } from "./request.js";

const NOT_STORED = "[not stored]";

/** What one nudge writes to the audit log. */
export class NudgeRecord {
  readonly sent: string[] = [];
  /** The pane as it was before anything was sent. */
  first: Inspection | undefined;
  /** What is typed may be a password. That is assumed until the pane has been seen. */
  secret = true;
  ruling: Pick<AuditEntry, "effect" | "rule"> = {};
  readonly #id = randomUUID().slice(0, 13);
  #decides: AuditEntry["decides"];

  constructor(
    private readonly request: NudgeRequest,
    private readonly context: Context,
  ) {}

  /** Must come before each key. `deciding` is the pane, when the key will answer its dialog. */
  async intend(deciding?: Inspection): Promise<void> {
    if (this.sent.length > 0 && !deciding) return;
    if (deciding) await this.#refuseSecondAnswer(deciding);
    const decides = deciding && { screen: screenIdOf(deciding), call: deciding.reading.dialog?.call?.id };
    await appendAudit({ ...this.#entry(), version: 2, outcome: "intended", decides }, this.context).catch(
      (error: unknown) => {
        throw refusal(
          "file",
          `the audit log cannot be written, so nothing is sent: ${errorMessage(error)}.`,
          `Free some disk space, or check the permissions of ${this.context.stateDir}.`,
        );
      },
    );
    this.#decides = decides ?? this.#decides;
  }

  /** Gives a warning if the line could not be written. What has happened is reported all the same. */
  async close(ending: Pick<AuditEntry, "outcome" | "code" | "reason" | "reacted">): Promise<string | undefined> {
    const decides = this.sent.length > 0 ? this.#decides : undefined;
    return appendAudit({ ...this.#entry(), version: 1, decides, ...ending }, this.context).then(
      () => undefined,
      (error: unknown) => `The outcome is not in the audit log: ${errorMessage(error)}.`,
    );
  }

  /** An agent that is slow to repaint still shows a dialog that it has an answer for. A second key would land in what comes next. */
  async #refuseSecondAnswer(seen: Inspection): Promise<void> {
    const last = (await readNudges(paneKey(seen.pane), this.context)).findLast(
      ({ id, decides, reacted }) => id !== this.#id && (decides || reacted),
    );
    if (!last?.decides || last.reacted || last.decides.screen !== screenIdOf(seen)) return;
    const call = seen.reading.dialog?.call?.id;
    const askedAgain =
      call && last.decides.call ? call !== last.decides.call : (seen.shownSinceMs ?? 0) > Date.parse(last.time);
    if (askedAgain) return;
    throw refusal(
      "already_answered",
      `this dialog was answered at ${last.time}, and ${seen.pane.id} has not repainted since.`,
      'Wait for it. If the key was lost, keys "Down" shows that the agent responds, and lifts this.',
    );
  }

  #entry(): Omit<AuditEntry, "version" | "outcome"> {
    const { context, first, secret } = this;
    const { pane, by = "caller", ...request } = this.request;
    const typed = secret ? (["text", "keys", "answer"] as const).filter((name) => request[name] !== undefined) : [];
    return {
      ...callerFieldsOf(context),
      id: this.#id,
      by,
      ...(first ? paneFieldsOf(first) : { pane }),
      request: { ...request, ...Object.fromEntries(typed.map((name) => [name, NOT_STORED])) },
      sent: secret && this.sent.length > 0 ? [NOT_STORED] : this.sent,
      ...this.ruling,
    };
  }
}
