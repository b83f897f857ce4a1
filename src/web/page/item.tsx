import { useEffect, useRef } from "preact/hooks";
import type { Receipt } from "../answers.js";
import type { BoardItem } from "../board.js";
import { AnswerForm } from "./answer-forms.js";
import { useTask } from "./hooks.js";
import { Diff, Note, Pill, type Tone, WithCode } from "./parts.js";
import { ago, nameOf, shortPath } from "./words.js";

const TITLES: Record<Exclude<BoardItem["kind"], "dialog"> | NonNullable<BoardItem["dialog"]>, string> = {
  permission: "Asks for permission",
  plan: "Has a plan",
  trust: "Asks for trust",
  login: "Needs a login",
  menu: "Shows a menu",
  loop: "Keeps trying this",
  set_aside: "Set aside for you",
  question: "Has a question",
  asked: "Ended with a question",
  denied: "Stopped at a denial",
  unfinished: "Stopped with open todos",
  finished: "Has finished",
  limit: "Has hit a limit",
  error: "Stopped with an error",
  stalled: "Shows no progress",
  exited: "Has exited",
  fault: "The supervisor is paused",
};
const RISK_TONES: Record<string, Tone> = { high: "bad", medium: "warn" };
/** A line with a number, a sign or a bracket at its start. */
const LOOKS_LIKE_CODE = /^ *(?:\d+ |[-+{[])/m;
/** With these the server has refused before it sent anything. */
const STALE_CODES = new Set(["closed", "stale_dialog", "not_open", "not_found"]);
const STALE = "Changed, or answered elsewhere. Nothing was sent from here.";

interface ItemCardProps {
  item: BoardItem;
  home: string;
  isGone: boolean;
  isLive: boolean;
  /** A notice's link leads to it. */
  isWanted: boolean;
}

export function ItemCard({ item, home, isGone, isLive, isWanted }: ItemCardProps) {
  const { busy, result, failure, run } = useTask<Receipt & { done: string }>();
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isWanted) return;
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView();
  }, [isWanted]);
  const send = (done: string, work: () => Promise<Receipt>) => {
    // The button is about to go, and the keyboard must not lose its place.
    card.current?.focus({ preventScroll: true });
    void run(async () => ({ ...(await work()), done }));
  };
  const isSure = result !== undefined && result.outcome !== "unconfirmed";
  const isStale = STALE_CODES.has(failure?.code ?? "");
  const isSettled = !busy && (isSure || isGone);
  const title = TITLES[item.kind === "dialog" ? (item.dialog ?? "permission") : item.kind];
  const who = [nameOf(item), item.agent].filter(Boolean).join(" · ");
  const outcome = (): [Tone, string] | undefined => {
    if (busy) return undefined;
    if (result) return [isSure ? "good" : "warn", `${isSure ? result.done : "Not confirmed."} ${result.note ?? ""}`];
    if (failure && !isStale) return ["bad", failure.message];
    return isGone || isStale ? ["info", STALE] : undefined;
  };
  const [tone, said] = outcome() ?? [];
  return (
    <article ref={card} tabIndex={-1} class={`card ${isSettled ? "settled" : ""}`} aria-label={`${who}: ${title}`}>
      <div class="stack content">
        <div>
          <div class="row muted">
            {item.agent_key ? <a href={`#agent/${item.agent_key}`}>{who}</a> : <span>{who}</span>}
            <time dateTime={item.opened_at}>{ago(item.opened_at)}</time>
          </div>
          <div class="row">
            <h3>{title}</h3>
            {item.takes === "approve" && <Pill tone={RISK_TONES[item.risk ?? ""] ?? "plain"}>{item.risk} risk</Pill>}
          </div>
        </div>
        <Subject item={item} />
        <Reasons item={item} home={home} />
      </div>
      <div class="answer">
        <fieldset class={isSettled ? "spent" : ""} disabled={busy || isSettled || !isLive} aria-busy={busy}>
          <AnswerForm item={item} send={send} />
        </fieldset>
        {tone && <Note tone={tone}>{said}</Note>}
      </div>
    </article>
  );
}

function Subject({ item: { subject, detail, dialog, todos, clarification } }: { item: BoardItem }) {
  if (clarification) return clarification.reason ? <p class="prose muted">{clarification.reason}</p> : null;
  if (dialog === "permission" || dialog === "trust")
    return (
      <>
        <pre class="command">{subject}</pre>
        {detail && (LOOKS_LIKE_CODE.test(detail) ? <Diff text={detail} /> : <p class="prose">{detail}</p>)}
      </>
    );
  return (
    <>
      {[subject, detail].filter(Boolean).map((text) => (
        <p class="prose" key={text}>
          {dialog ? text : <WithCode text={text ?? ""} />}
        </p>
      ))}
      {todos && (
        <ul class="todos">
          {todos.map((todo) => (
            <li key={todo}>{todo}</li>
          ))}
        </ul>
      )}
    </>
  );
}

function Reasons({ item, home }: { item: BoardItem; home: string }) {
  const { takes, risk, risk_reason, why, truncated, lasting, cwd, kind } = item;
  if (takes !== "approve") return why ? <p class="muted">It {why}.</p> : null;
  const isHigh = risk === "high" && Boolean(risk_reason);
  const reason = why ?? risk_reason;
  const remarks = [
    reason && !(isHigh && reason.includes(risk_reason ?? "")) && `It ${reason}.`,
    kind === "set_aside" && "The agent went on without it.",
  ];
  return (
    <>
      {isHigh && <p class="caution">It {risk_reason}.</p>}
      {truncated && <p class="caution">A part of it cannot be read here. Look at the agent before you approve.</p>}
      {lasting && <p class="caution">“{lasting}” is not known to hold for this once only.</p>}
      <p class="prose muted">
        {[remarks.filter(Boolean).join(" "), cwd && `In ${shortPath(cwd, home)}`].filter(Boolean).join("\n")}
      </p>
    </>
  );
}
