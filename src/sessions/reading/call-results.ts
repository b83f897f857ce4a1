import type { Signal } from "../../agents/kit/log-entry.js";
import type { Position, ToolCall } from "../model.js";

/** Puts each result on its call. That of a slow command comes with a later call, which only waited on its terminal. */
export class CallResults {
  readonly #running = new Map<string, ToolCall>();

  record(call: ToolCall | undefined, result: Signal & Position & { kind: "result" }): void {
    if (!call) return;
    const owner = this.#running.get(call.terminal ?? "") ?? call;
    if (result.terminal) this.#running.set(result.terminal, owner);
    // An agent may tell of one call twice, and then the failure stands.
    const settled = owner.status === "failed" || owner.status === "denied";
    if (!settled) owner.status = result.terminal && owner.status !== "ok" ? "pending" : result.outcome;
    owner.output = result.output || owner.output;
    if (result.output) owner.resultLine = result.line;
    owner.todos ??= result.todos;
  }
}
