import { render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Agents } from "./agents.js";
import { type Failure, failureOf, hasToken, pair } from "./api.js";
import { useBoard, useClock, useEventValue } from "./hooks.js";
import { Inbox } from "./inbox.js";
import { Empty, Note } from "./parts.js";

/** The same width as in style.css, from which the inbox and the agents stand side by side. */
const WIDE = matchMedia("(min-width: 960px)");
const readWide = () => WIDE.matches;
const readHash = () => location.hash.slice(1);

function App() {
  const hash = useEventValue(window, "hashchange", readHash);
  const [failure, setFailure] = useState<Failure>();
  const isPairing = hash.startsWith("wmpair_");
  useEffect(() => {
    if (!isPairing) return;
    void pair(hash)
      .then(() => setFailure(undefined))
      .catch((error: unknown) => setFailure(failureOf(error)))
      // This also takes the code out of the history.
      .finally(() => location.replace("#inbox"));
  }, [hash, isPairing]);
  if (isPairing) return <Empty title="Pairing this browser">This takes a moment.</Empty>;
  return hasToken() ? <Paired hash={hash} onRevoked={setFailure} /> : <Unpaired failure={failure} />;
}

function Unpaired({ failure }: { failure: Failure | undefined }) {
  return (
    <main class="alone">
      <img src="/icon.svg" alt="" width="48" height="48" />
      <Empty title="Pair this browser">
        {failure?.message ??
          "Run `watchmate web pair` in a terminal where your agents run. Then scan its QR code, or open its link here."}
      </Empty>
    </main>
  );
}

function Paired({ hash, onRevoked }: { hash: string; onRevoked(failure: Failure): void }) {
  const { board, failure } = useBoard();
  const isWide = useEventValue(WIDE, "change", readWide);
  useClock();
  const [place, id] = hash.split("/");
  const view = place === "agents" || place === "agent" ? "agents" : "inbox";
  const waiting = board?.items.length ?? 0;
  const isLive = board !== undefined && !failure && !board.warning;
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) watchmate` : "watchmate";
  }, [waiting]);
  useEffect(() => {
    if (failure?.code === "unpaired") onRevoked(failure);
  }, [failure, onRevoked]);
  const agents = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (hash.startsWith("item/")) return;
    scrollTo(0, 0);
    agents.current?.scrollTo(0, 0);
  }, [hash]);
  const problem =
    failure?.code === "offline"
      ? "Disconnected. Check that `watchmate web` and your tunnel are running. This page keeps trying."
      : (failure?.message ?? board?.warning);
  return (
    <>
      <header class="top">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <h1>watchmate</h1>
        <span class={`link ${isLive ? "good" : "warn"}`}>{isLive ? "Live" : problem ? "Not live" : "Connecting"}</span>
      </header>
      {problem && (
        <div class="banner">
          <Note tone="bad">{problem}</Note>
        </div>
      )}
      {board ? (
        <main class="columns">
          <section aria-label="Inbox" hidden={!isWide && view !== "inbox"}>
            <Inbox board={board} isLive={isLive} wanted={place === "item" ? id : undefined} />
          </section>
          <section ref={agents} aria-label="Agents" hidden={!isWide && view !== "agents"}>
            <Agents
              board={board}
              isShown={isLive && (isWide || view === "agents")}
              id={place === "agent" ? id : undefined}
            />
          </section>
        </main>
      ) : (
        !problem && <Empty title="Looking at your agents">If this stays, check the terminal of `watchmate web`.</Empty>
      )}
      <nav class="tabs" hidden={isWide}>
        <a href="#inbox" aria-current={view === "inbox" ? "page" : undefined}>
          Inbox {waiting > 0 && <span class="badge">{waiting}</span>}
        </a>
        <a href="#agents" aria-current={view === "agents" ? "page" : undefined}>
          Agents {board && <span class="muted">{board.agents.length}</span>}
        </a>
      </nav>
    </>
  );
}

render(<App />, document.getElementById("app") ?? document.body);
