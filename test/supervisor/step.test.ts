import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asks, failed, idle, MINUTE, night, working } from "./night.js";

const PUSH = asks("git push", "ask");
const TODOS = { openTodos: 2, progress: "a" };

describe("requests", () => {
  test("the routine is approved, and the rest waits with its reason", () => {
    const agent = night();
    expect(agent.next(asks("npm test"))).toMatchObject({ do: "approve", seconds: 0 });
    expect(agent.watch(PUSH, 60 * MINUTE)).toEqual([]);
    expect(agent.waiting).toEqual({ id: "git push", kind: "dialog", why: "is not routine" });
  });

  test("a dialog that is cut off is neither reported nor set aside while the log may still catch up", () => {
    const cut = asks("coupons.js", "ask", { whole: false, awaitsLog: true });
    const [here, away] = [night(), night({ ownerAway: true })];
    expect([here.watch(cut, 3000), here.waiting, away.watch(cut, 3000)]).toEqual([[], undefined, []]);
    expect([here.watch(cut, 3000), here.waiting.kind, away.next(cut).do]).toEqual([[], "dialog", "set_aside"]);
  });

  test("nothing is sent over a draft, also while the owner is away", () => {
    const agent = night({ ownerAway: true });
    for (const seen of [asks("npm test"), PUSH, failed("server"), failed("limit"), idle(TODOS)]) {
      expect(agent.watch({ ...seen, draft: true }, 5 * MINUTE)).toEqual([]);
      expect(agent.waiting).toBeDefined();
    }
  });

  test("a second supervisor leaves a task to the first, and takes it over when that one has died", () => {
    const agent = night();
    expect(agent.look(asks("npm test"))).toHaveLength(1);
    Object.assign(agent.circumstances, { supervisor: "t", running: ["s", "t"] });
    expect(agent.watch(asks("npm test"), MINUTE)).toEqual([]);
    agent.circumstances.running = ["t"];
    expect(agent.next(asks("npm test"))).toMatchObject({ do: "approve" });
  });

  test("an answer that has no effect is not repeated, and is reported after half a minute", () => {
    const agent = night();
    agent.ending = { outcome: "unconfirmed", why: "has not reacted" };
    expect([agent.watch(asks("npm test"), 20_000).length, agent.waiting]).toEqual([1, undefined]);
    expect([agent.watch(asks("npm test"), 20_000), agent.waiting.why]).toEqual([[], "has not reacted"]);
  });

  test("what the gate refuses waits at once, or is set aside", () => {
    const agent = night();
    agent.ending = { outcome: "refused", why: "cannot be undone" };
    expect([agent.watch(asks("npm test")).length, agent.waiting.why]).toEqual([1, "cannot be undone"]);
    agent.circumstances.ownerAway = true;
    expect(agent.next(asks("npm test"))).toMatchObject({ do: "set_aside", why: "cannot be undone" });
  });

  test("without a supervisor, a routine request waits too", () => {
    const agent = night({ supervisor: undefined, running: [] });
    expect([agent.look(asks("npm test")), agent.waiting.kind]).toEqual([[], "dialog"]);
  });

  test.for([
    ["three failures in the log", { failures: 3 }, 3],
    ["a failure on screen", { failureOnScreen: true }, 3],
    ["no sign of failure", {}, 8],
    ["a log that shows changes in between", { failures: 1, failureOnScreen: true }, 20],
  ])("with %s, a repeated command is approved only so often", ([, signs, times]) => {
    const agent = night();
    const again = (id) => asks("npm test", "approve", { id, command: { key: "npm test", ...signs } });
    const approvals = Array.from({ length: 20 }, (_, at) => agent.waiting ?? agent.next(again(`n${at}`)));
    expect(approvals.filter((each) => each?.do === "approve")).toHaveLength(times);
    expect(agent.waiting?.kind).toBe(times < 20 ? "loop" : undefined);
    // Whoever answers it gives it a fresh start.
    agent.watch(working);
    expect(agent.next(again("later"))).toMatchObject({ do: "approve" });
  });
});

describe("while the owner is away", () => {
  const away = (more) => night({ ownerAway: true, ...more });
  const setAside = (more) => [{ itemId: "i", actionKey: "git push", subject: "git push", times: 1, ...more }];

  test("an approval is set aside with a message, twice at most", () => {
    expect(away().next(PUSH)).toMatchObject({ do: "set_aside", message: expect.stringContaining("another way") });
    expect(away({ setAside: setAside() }).next(PUSH)).toMatchObject({ do: "set_aside" });
    const insistent = away({ setAside: setAside({ times: 2 }) });
    expect([insistent.watch(PUSH), insistent.waiting.kind]).toEqual([[], "dialog"]);
  });

  test.for(["trust", "login", "plan", "question", "menu"])("a dialog of the kind %s is never answered", (kind) => {
    const agent = away();
    expect([agent.watch(asks("x", "approve", { kind }), MINUTE), agent.waiting.kind]).toEqual([[], "dialog"]);
  });

  test("a yes is told, and passes that action alone", () => {
    const agent = night({ setAside: setAside({ grant: { told: false } }) });
    expect(agent.next(idle())).toMatchObject({ do: "tell_grant", message: expect.stringContaining("git push") });
    expect(agent.next(asks("git push -f", "ask"))).toBeUndefined();
    expect(agent.next(asks("git push", "ask", { id: "cut", whole: false }))).toBeUndefined();
    expect(agent.next(asks("git push", "deny", { id: "rule" }))).toMatchObject({ do: "deny" });
    expect(agent.next(PUSH)).toMatchObject({ do: "approve", grantId: "i" });
  });

  test("a message that did not follow its denial is sent once the agent is idle", () => {
    const agent = away();
    agent.ending = { outcome: "done", messageUnsent: true };
    const { message } = agent.next(PUSH);
    expect(agent.watch(idle({ ended: "denied" }), MINUTE)).toMatchObject([{ do: "explain", message }]);
  });

  test("an agent with open todos is told to go on, again only after progress, and three times at most", () => {
    const agent = away();
    const stop = (progress, turn) => agent.watch(idle({ ...TODOS, progress }, `turn ${turn}`), MINUTE).length;
    expect(["a", "a", "b", "c", "d"].map(stop)).toEqual([1, 0, 1, 1, 0]);
    expect(agent.waiting.kind).toBe("unfinished");
  });

  test("it is not told when the owner is there, has interrupted it, or has handed its work over", () => {
    expect(night().watch(idle(TODOS), MINUTE)).toEqual([]);
    expect(away().watch(idle({ ...TODOS, ended: "interrupted" }), MINUTE)).toEqual([]);
    expect(away({ retired: true }).watch(failed("limit"), 5 * MINUTE)).toEqual([]);
  });

  test("a person at work in the pane puts it off, and is no reason to call the owner", () => {
    const agent = night();
    agent.ending = { outcome: "postponed" };
    expect([agent.watch(failed("server"), 2 * MINUTE).length > 1, agent.waiting]).toEqual([true, undefined]);
  });
});

describe("errors", () => {
  test("a server error is tried again after 10 s, with a growing pause, and reported once after five tries", () => {
    const agent = night();
    const ids = [];
    const pauses = Array.from({ length: 8 }, (_, at) => {
      const { seconds } = agent.next(failed("server", {}, `error ${at}`), 60 * MINUTE);
      agent.watch(working);
      ids.push(agent.waiting?.id);
      return seconds;
    });
    expect(pauses).toEqual([10, 20, 40, 80, 160, 320, 600, 600]);
    expect(ids).toEqual([...Array(5).fill(undefined), ...Array(3).fill(ids[5])]);
    expect(ids[5]).toBeDefined();
  });

  test("a bad login is not", () => {
    const agent = night();
    expect([agent.watch(failed("other"), 60 * MINUTE), agent.waiting.kind]).toEqual([[], "error"]);
  });

  test("a limit is waited out, and the same time said again is not trusted", () => {
    const agent = night();
    const limit = (situation) => failed("limit", { resetMs: agent.nowMs + 5 * MINUTE, resetWords: "3am" }, situation);
    expect(agent.next(limit("first"), 60 * MINUTE)).toMatchObject({ after: "limit", seconds: 302 });
    expect(agent.next(limit("second"), 60 * MINUTE)).toMatchObject({ seconds: 60 });
  });

  test.for([
    [5, undefined],
    [120, true],
    [600, false],
  ])("a limit of %d minutes is quiet: %s", ([minutes, quiet]) => {
    const agent = night();
    agent.watch(failed("limit", { resetMs: agent.nowMs + minutes * MINUTE }));
    expect(agent.waiting?.quiet).toBe(quiet);
  });

  test("an agent's own wait is left alone until it is overdue", () => {
    const agent = night();
    const waits = failed("limit", { retrying: true, resetMs: agent.nowMs + 10 * MINUTE });
    expect(agent.next(waits, 60 * MINUTE)).toMatchObject({ do: "resume", seconds: 780 });
    expect(agent.waiting.why).toContain("by itself");
  });

  test("an obstacle is tried less and less often, and gives one item", () => {
    const agent = night();
    agent.ending = { outcome: "failed", why: "is in copy mode" };
    expect(agent.watch(failed("limit"), 10 * MINUTE).length).toBeLessThan(16);
    const { id } = agent.waiting;
    agent.watch(failed("limit"), 10 * MINUTE);
    expect(agent.waiting).toMatchObject({ id, kind: "limit", why: "is in copy mode" });
  });
});

describe("endings", () => {
  test("a stall does not count the time that the machine slept", () => {
    const agent = night();
    const stuck = { ...working, progressMs: agent.nowMs - 60 * MINUTE };
    agent.circumstances.wokeMs = agent.nowMs;
    agent.watch(stuck, 9 * MINUTE);
    expect(agent.waiting).toBeUndefined();
    agent.watch(stuck, 2 * MINUTE);
    expect(agent.waiting.kind).toBe("stalled");
  });

  test("a finished turn waits for the owner only if watchmate started the agent, and its exit does not", () => {
    for (const started of [true, false]) {
      const agent = night({ started });
      agent.watch(working);
      expect(agent.gone()).toMatchObject({ kind: "exited", quiet: false });
      agent.watch(idle({}), 3000);
      expect([agent.waiting, agent.gone()]).toMatchObject([{ kind: "finished", quiet: !started }, { quiet: true }]);
    }
  });
});

test("whatever happens, only what the policy or the owner allows is approved, and a draft gets nothing", () => {
  const sights = [asks("a"), asks("b", "ask"), asks("c", "deny"), asks("d", "approve", { kind: "trust" }), working];
  const moment = fc.record({
    seen: fc.constantFrom(...sights, idle(TODOS), failed("limit"), failed("server"), { state: "unknown" }),
    draft: fc.boolean(),
    ownerAway: fc.boolean(),
    outcome: fc.constantFrom("done", "unconfirmed", "failed", "refused", "postponed"),
    seconds: fc.integer({ min: 0, max: 45 }),
  });
  fc.assert(
    fc.property(fc.array(moment, { maxLength: 20 }), (moments) => {
      const agent = night();
      for (const { seen, draft, ownerAway, outcome, seconds } of moments) {
        agent.circumstances.ownerAway = ownerAway;
        agent.ending = { outcome, why: "why" };
        const done = agent.watch({ ...seen, draft }, seconds * 1000).map((task) => task.do);
        if (draft) expect(done).toEqual([]);
        if (seen !== sights[0]) expect(done).not.toContain("approve");
        if (!ownerAway) expect(done.filter((each) => each === "set_aside" || each === "urge")).toEqual([]);
      }
    }),
  );
});
