import { useEffect, useRef, useState } from "preact/hooks";
import type { PageBoard } from "../board.js";
import { type Failure, failureOf, nextBoard } from "./api.js";

const RETRY_MS = 2000;

/** A value that is read again at each such event. */
export function useEventValue<Value>(target: EventTarget, event: string, read: () => Value): Value {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = () => setValue(read());
    update();
    target.addEventListener(event, update);
    return () => target.removeEventListener(event, update);
  }, [target, event, read]);
  return value;
}

/** The board, kept current. A phone drops its connections while it sleeps, so showing the page again asks afresh. */
export function useBoard(): { board?: PageBoard | undefined; failure?: Failure | undefined } {
  const [board, setBoard] = useState<PageBoard>();
  const [failure, setFailure] = useState<Failure>();
  const isHidden = useHidden();
  useEffect(() => {
    if (isHidden) return;
    const stop = new AbortController();
    void (async () => {
      for (let version: string | undefined; !stop.signal.aborted; ) {
        try {
          const next = await nextBoard(version, stop.signal);
          if (next) setBoard(next);
          version = next?.version ?? version;
          setFailure(undefined);
        } catch (error) {
          if (stop.signal.aborted) return;
          setFailure(failureOf(error));
          version = undefined;
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    })();
    return () => stop.abort();
  }, [isHidden]);
  return { board, failure };
}

const readHidden = () => document.hidden;

export function useHidden(): boolean {
  return useEventValue(document, "visibilitychange", readHidden);
}

export interface PageRequest<Result> {
  busy: boolean;
  result?: Result | undefined;
  failure?: Failure | undefined;
  /** Does nothing while an earlier run is under way, so a double tap sends once. */
  run(work: () => Promise<Result>): Promise<void>;
}

export function useTask<Result>(): PageRequest<Result> {
  const [state, setState] = useState<Omit<PageRequest<Result>, "run">>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<Result>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState(({ result }) => ({ busy: true, result }));
    try {
      setState({ busy: false, result: await work() });
    } catch (error) {
      setState({ busy: false, failure: failureOf(error) });
    }
    running.current = false;
  }
  return { ...state, run };
}

/** Draws again now and then, so that "5 min" does not stay. */
export function useClock(): void {
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
}
