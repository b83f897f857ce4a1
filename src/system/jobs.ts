import { setMaxListeners } from "node:events";

export interface Progress {
  done: number;
  total?: number;
  message: string;
}

/** What a job needs of the call that waits for it. The work gets a copy with the job's own `signal` and `progress`. */
interface Waiter {
  readonly signal: AbortSignal;
  readonly shutdown: AbortSignal;
  readonly now: () => number;
  readonly progress: Report;
}

type Report = (progress: Progress) => void;

interface Job<Result> {
  result: Promise<Result>;
  controller: AbortController;
  waiters: Set<Report>;
  progress: Progress;
  /** When it ended, in milliseconds since the epoch. */
  endedAt?: number;
}

export type JobOutcome<Result> = { finished: true; result: Result } | { finished: false; progress: Progress };

/** A result that nobody came back for is forgotten, as its input may have changed since. */
const UNCOLLECTED_MS = 15 * 60_000;

/** Work that may outlive a call. Calls with the same key share it, and it stops when the last of them is cancelled. */
export class Jobs<Result> {
  private readonly jobs = new Map<string, Job<Result>>();

  /** Starts the work or joins it, and waits for at most `waitMs`. A result is kept until a caller has collected it. */
  async join<Context extends Waiter>(
    key: string,
    work: (context: Context) => Promise<Result>,
    context: Context,
    waitMs = Number.POSITIVE_INFINITY,
  ): Promise<JobOutcome<Result>> {
    context.signal.throwIfAborted();
    for (const [old, { endedAt }] of this.jobs)
      if (endedAt !== undefined && context.now() - endedAt > UNCOLLECTED_MS) this.jobs.delete(old);
    const running = this.jobs.get(key);
    if (running) context.progress(running.progress);
    const job = running ?? this.start(key, work, context);
    const report: Report = (progress) => context.progress(progress);
    job.waiters.add(report);
    let stopWaiting = (): void => {};
    const stopped = new Promise<undefined>((resolve) => {
      stopWaiting = () => resolve(undefined);
    });
    const timer = Number.isFinite(waitMs) ? setTimeout(stopWaiting, waitMs) : undefined;
    context.signal.addEventListener("abort", stopWaiting);
    try {
      const done = await Promise.race([job.result.then((result) => ({ result })), stopped]);
      context.signal.throwIfAborted();
      if (done) return { finished: true, result: done.result };
      return { finished: false, progress: job.progress };
    } finally {
      clearTimeout(timer);
      context.signal.removeEventListener("abort", stopWaiting);
      job.waiters.delete(report);
      const abandoned = context.signal.aborted && job.waiters.size === 0;
      if (abandoned) job.controller.abort();
      if ((abandoned || job.endedAt !== undefined) && this.jobs.get(key) === job) this.jobs.delete(key);
    }
  }

  private start<Context extends Waiter>(
    key: string,
    work: (context: Context) => Promise<Result>,
    context: Context,
  ): Job<Result> {
    const controller = new AbortController();
    // Each worker listens to it.
    setMaxListeners(0, controller.signal);
    const stop = (): void => controller.abort();
    context.shutdown.addEventListener("abort", stop);
    const progress: Report = (latest) => {
      job.progress = latest;
      for (const report of job.waiters) report(latest);
    };
    const result = Promise.resolve().then(() => work({ ...context, signal: controller.signal, progress }));
    const job: Job<Result> = {
      result,
      controller,
      waiters: new Set(),
      progress: { done: 0, message: "Starting" },
    };
    // A failure reaches whoever waits for `result`, now or on a later call.
    const settle = (): void => {
      job.endedAt = context.now();
      context.shutdown.removeEventListener("abort", stop);
    };
    result.then(settle, settle);
    this.jobs.set(key, job);
    return job;
  }
}
