// The loop: it looks at the agents, takes a step for each, and carries out the effects in the background.
import PQueue from "p-queue";
import { paneContext } from "../channels/context.js";
import { shortId } from "../channels/request.js";
import { type Context, perHost, withCurrentConfig, withSignal } from "../core/context.js";
import { closeItem, findItem, type InboxItem, openItem, readItems } from "../inbox/items.js";
import { Courier } from "../inbox/notices.js";
import { itemsInScope } from "../inbox/scope.js";
import { whoIs } from "../inbox/summary.js";
import type { Inspection } from "../panes/inspect.js";
import { watch } from "../panes/watch/index.js";
import { describeError } from "../text/errors.js";
import { localTime } from "../text/format.js";
import { AgentSteps, advance, agentRecords, type StepContext } from "./agents.js";
import { Attendance, type OwnerWatch } from "./attendance.js";
import { hookActionsFor } from "./hook-actions.js";
import type { SupervisorEffect } from "./model.js";
import type { SupervisorAction } from "./report.js";
import { mirrorPending, nextRequest } from "./requests.js";
import type { Observation } from "./sight.js";
import { actionOf, carryOut } from "./tasks.js";

/** Each task looks at its pane many times, so more at once would only slow them all. */
const TASKS_AT_ONCE = 6;

export interface SupervisorOptions {
  filter?: string | undefined;
  /** Tell what would be done, and send and store nothing. */
  dryRun: boolean;
  owner: OwnerWatch;
  /** Called as soon as a thing is done, also after the last look. */
  onAction: (action: SupervisorAction) => void;
  /** A time, by `performance.now()`, at which a look is wanted even if nothing has happened. */
  wakeAtMs?: number | undefined;
}

export interface SupervisorRound {
  watched: Inspection[];
  /** The open items of the agents that it looks after. */
  items: InboxItem[];
  ownerAway: boolean;
  /** Every agent is idle, and none is about to start on something. */
  atRest: boolean;
  /** Keys or notices are on their way, or an agent has changed and not yet held still. */
  busy: boolean;
  context: Context;
}

/** With these a supervisor remembers what it has told even when the disk is full. */
const unsavedOf = perHost(() => new Map<string, object | undefined>());

export class Supervisor {
  readonly #steps = new AgentSteps();
  readonly #tasks = new PQueue({ concurrency: TASKS_AT_ONCE });
  readonly #attendance: Attendance;
  readonly #courier: Courier;
  readonly #hookActions: ReturnType<typeof hookActionsFor>;
  #context: StepContext;
  #settling = false;
  /** The item that tells of the fault which has paused it. */
  #fault: string | undefined;

  constructor(
    private readonly options: SupervisorOptions,
    context: Context,
  ) {
    const readOnly = options.dryRun || context.readOnly;
    this.#context = { ...paneContext(context), readOnly, unsaved: readOnly ? new Map() : unsavedOf(context) };
    this.#attendance = new Attendance(options.filter, options.owner);
    this.#hookActions = hookActionsFor(this.#attendance.id);
    this.#courier = new Courier((summary) => options.onAction({ did: "failed", summary }));
  }

  get #working(): boolean {
    return this.#settling || this.#tasks.pending > 0;
  }

  /** Yields after each look, until the caller stops. Keys that are on their way then are still seen through. */
  async *rounds(): AsyncGenerator<SupervisorRound> {
    const { filter, wakeAtMs } = this.options;
    let questions = "";
    const wakeOn = (signal: AbortSignal) => nextRequest(questions, withSignal(this.#context, signal));
    const watching = {
      filter,
      until: [],
      known: new Map(),
      llm: false,
      withoutMultiplexer: true,
      wakeAtMs,
      wakeOn,
      hurried: () => this.#working,
    };
    try {
      this.#context = await withCurrentConfig(this.#context);
      for await (const round of watch(watching, this.#context)) {
        const context = { ...this.#context, config: round.context.config };
        this.#context = context;
        questions = await mirrorPending(context);

        const shared = await this.#attendance.attend(readItems(context), context);
        const { due, settling } = await this.#steps.take({ ...round, filter }, shared, context);
        this.#settling = settling;
        for (const action of this.#hookActions(round.watched, context)) this.options.onAction(action);
        for (const { effect, look } of due) this.#start(effect, look, context);
        for (const { id } of readItems(context).filter(({ kind }) => kind === "fault"))
          if (id === this.#fault || shared.running.length === 1) await closeItem(id, "elsewhere", context);
        this.#fault = undefined;
        const items = itemsInScope(readItems(context), round.watched, filter, context);
        if (!context.readOnly) this.#courier.deliverDue(items, context);
        const busy = this.#working || this.#courier.busy;
        const atRest =
          !this.#working &&
          round.starting.size === 0 &&
          round.watched.every(({ verdict }) => verdict.state === "idle" && verdict.ended !== "background");
        yield { watched: round.watched, items, atRest, ownerAway: shared.ownerAway, busy, context };
      }
    } finally {
      await this.#tasks.onIdle();
      await this.#attendance.leave(this.#context);
    }
  }

  /** Tells the owner that nothing is being answered, by the last config that could be read. True the first time. */
  async reportFault(subject: string): Promise<boolean> {
    const context = this.#context;
    const id = shortId("fault", subject);
    const isNews = id !== this.#fault;
    if (isNews && this.#fault) await closeItem(this.#fault, "elsewhere", context);
    this.#fault = id;
    await openItem({ id, kind: "fault", subject, kept: true }, context.now(), context);
    const item = findItem(id, context);
    if (item && !context.readOnly) this.#courier.deliverDue([item], context);
    return isNews;
  }

  #start(effect: SupervisorEffect, look: Observation, context: StepContext): void {
    const { onAction } = this.options;
    const { agent } = look.sight;
    if (effect.do === "report_wait") {
      const cause = look.sight.error?.kind === "limit" ? "limited" : "stopped by a server error";
      const summary = `${whoIs(agent)}: ${cause}, and will be resumed at ${localTime(effect.untilMs, true)}`;
      onAction({ did: "waits", pane: agent.pane, summary });
      return;
    }
    const run = async (): Promise<void> => {
      const { event, action } = this.options.dryRun
        ? { event: { type: "done", task: effect, outcome: "tried" } as const, action: actionOf(effect, look) }
        : await carryOut(effect, look, context);
      if (action) onAction(action);
      const record = agentRecords.read(agent.key, context);
      if (record) await advance(agent.key, record, event, context);
    };
    const task = { key: agent.key };
    this.#steps.underWay.add(task);
    this.#tasks
      .add(run)
      .catch((error: unknown) => {
        if (!context.signal.aborted) onAction({ did: "failed", pane: agent.pane, summary: describeError(error) });
      })
      .finally(() => this.#steps.underWay.delete(task));
  }
}
