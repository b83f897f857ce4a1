import { newRecord, step } from "../../src/supervisor/step.js";

const AGENT = { key: "k", pane: "%1", agent: "claude", names: ["work"] };
const SETTINGS = { approve: "routine", resume_after_limit: true, stall_minutes: 10, wait_minutes: 10, keep_going: 3 };
export const MINUTE = 60_000;

export const asks = (command, then = "approve", more = {}) => ({
  state: "blocked",
  situation: `asks ${command} ${more.id ?? ""}`,
  request: {
    id: command,
    kind: "permission",
    decision: { then, by: "setting", rule: "supervise.approve", why: "is not routine" },
    offersOnce: true,
    resolvesItself: false,
    actionKey: command,
    whole: true,
    command: { key: command, failureOnScreen: false },
    ...more,
  },
});
export const working = { state: "working", situation: "working" };
export const idle = (turn, situation = "idle") => ({
  state: "idle",
  situation,
  turn: turn && { ended: "finished", openTodos: 0, progress: "", ...turn },
});
export const failed = (kind, more = {}, situation = kind) => ({
  state: "error",
  situation,
  error: { kind, retrying: false, ...more },
});

/** One agent under `step`, on a clock that moves only when it is told to. */
export function night(given = {}) {
  const circumstances = {
    supervisor: "s",
    running: ["s"],
    ownerAway: false,
    wokeMs: 0,
    started: false,
    retired: false,
    setAside: [],
    ...given,
    settings: { ...SETTINGS, ...given.settings },
  };
  const self = {
    circumstances,
    nowMs: 1e12,
    record: undefined,
    /** What came of each task, unless a test says otherwise. */
    ending: { outcome: "done" },
    get waiting() {
      return self.record?.waiting;
    },
    /** One look. Its tasks are left running. */
    look(seen) {
      const sight = { agent: AGENT, takenMs: self.nowMs, sinceMs: self.nowMs, draft: false, ...seen };
      const event = { type: "seen", sight, circumstances };
      const { record, effects } = step(self.record ?? newRecord(sight, self.nowMs), event, self.nowMs);
      self.record = record;
      return effects.filter((effect) => effect.do !== "report_wait");
    },
    /** Looks once a second, and ends each task at once. Gives the tasks, each with the seconds after which it came. */
    watch(seen, ms = 2000, { untilTask = false } = {}) {
      const [startMs, tasks] = [self.nowMs, []];
      for (; self.nowMs <= startMs + ms && !(untilTask && tasks.length > 0); self.nowMs += 1000) {
        for (const task of self.look(seen)) {
          self.record = step(self.record, { type: "done", task, ...self.ending }, self.nowMs).record;
          tasks.push({ ...task, seconds: (self.nowMs - startMs) / 1000 });
        }
      }
      return tasks;
    },
    next: (seen, ms = 2000) => self.watch(seen, ms, { untilTask: true })[0],
    gone: () => step(self.record, { type: "gone", circumstances }, self.nowMs).record.waiting,
  };
  return self;
}
