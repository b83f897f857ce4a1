import { randomUUID } from "node:crypto";
import path from "node:path";
import type { Context } from "../core/context.js";
import { appendAudit, callerFieldsOf } from "../store/audit.js";
import type { AuditEntry } from "../store/audit-entry.js";
import { errorMessage, refusal } from "../text/errors.js";
import { sha256 } from "../text/format.js";

const NOT_STORED = "[not stored]";
/** The same refusal is logged again after this long. */
const REPEAT_MS = 12 * 3_600_000;

type TrailContext = Parameters<typeof callerFieldsOf>[0] & Pick<Context, "cacheDir">;
type Facts = Omit<AuditEntry, "version" | "outcome" | "time" | "caller" | "sent">;
type AuditOutcome = Pick<AuditEntry, "outcome" | "code" | "reason" | "reacted">;

/** What one answer or message writes to the audit log. */
export class AuditTrail {
  readonly sent: string[] = [];
  /** For whoever gave the answer. */
  readonly warnings: string[] = [];
  /** What is typed may be a password. */
  secret = false;
  readonly #id = randomUUID().slice(0, 13);

  constructor(
    private facts: Facts,
    private readonly context: TrailContext,
  ) {}

  note(more: Partial<Facts>): void {
    this.facts = { ...this.facts, ...more };
  }

  /** Must come before anything is sent. */
  async intend(): Promise<void> {
    await this.#append({ version: 2, outcome: "intended" }).catch((error: unknown) => {
      throw refusal(
        "file",
        `the audit log cannot be written, so nothing is sent: ${errorMessage(error)}.`,
        `Free some disk space, or check the permissions of ${this.context.stateDir}.`,
      );
    });
  }

  /** What has happened is reported even if this line cannot be written. */
  async close(ending: AuditOutcome): Promise<void> {
    if (this.sent.length === 0) this.note({ decides: undefined });
    if (ending.outcome === "refused" && (await this.#isRepeated(ending))) return;
    await this.#append({ version: 1, ...ending }).catch((error: unknown) => {
      this.warnings.push(`The outcome is not in the audit log: ${errorMessage(error)}.`);
    });
  }

  async #isRepeated({ code }: AuditOutcome): Promise<boolean> {
    const { DiskCache } = await import("../system/cache.js");
    const { cacheDir, now } = this.context;
    const logged = new DiskCache<number>(path.join(cacheDir, "refusals"), { maxBytes: 1_000_000, maxFiles: 500 });
    const { by, pane, pane_key, dialog, request } = this.#entry();
    const key = sha256(JSON.stringify([by, pane, pane_key, dialog?.id, request, code])).slice(0, 24);
    if (Math.abs(now() - ((await logged.get(key)) ?? 0)) < REPEAT_MS) return true;
    await logged.set(key, now());
    return false;
  }

  #append(rest: Pick<AuditEntry, "version"> & AuditOutcome): Promise<void> {
    return appendAudit({ ...callerFieldsOf(this.context), ...this.#entry(), ...rest }, this.context);
  }

  #entry(): Facts & Pick<AuditEntry, "sent"> {
    const { facts, secret, sent } = this;
    const typed = secret ? ["text", "keys", "answer"].filter((name) => facts.request[name] !== undefined) : [];
    return {
      id: this.#id,
      ...facts,
      request: { ...facts.request, ...Object.fromEntries(typed.map((name) => [name, NOT_STORED])) },
      sent: secret && sent.length > 0 ? [NOT_STORED] : sent,
    };
  }
}
