import { shortId } from "../channels/request.js";
import { DENIED_BY_RULE, grantMessage, KEEP_GOING } from "./messages.js";
import type { AgentRecord, Plan, SeenTurn, Sight, StepInputs, SupervisorTask, Waiting } from "./model.js";

/** Tells an idle agent what it is owed, keeps it going while the owner is away, and says how its turn ended. */
export function planForIdle(record: AgentRecord, sight: Sight, circumstances: StepInputs): Plan {
  const waiting = endingOf(record, sight, circumstances);
  const task = sight.draft || sight.noMessages ? undefined : taskFor(record, sight, circumstances);
  if (!task) return { waiting };
  // A question is for the owner, whether or not the agent goes on.
  const staysOpen = waiting?.kind === "asked" || record.waiting !== undefined;
  return { task, waiting: staysOpen ? waiting : undefined, otherwise: waiting };
}

function endingOf(record: AgentRecord, { turn }: Sight, { started }: StepInputs): Waiting | undefined {
  const { ended, openTodos = 0 } = turn ?? {};
  const item = (kind: Waiting["kind"], quiet?: boolean): Waiting => ({
    id: shortId(record.agent.key, record.situation, kind),
    kind,
    quiet,
  });
  if (ended === "asked") return item("asked");
  if (isStoppedByDenial(record, ended)) return item("denied");
  // A person has stopped it, or it will be woken by its own work.
  if (ended === "background" || ended === "interrupted" || ended === "denied") return undefined;
  if (openTodos > 0) return item("unfinished");
  return record.worked ? item("finished", !started) : undefined;
}

/** Most agents give up their task at a denial that has no message. */
function isStoppedByDenial({ untold }: AgentRecord, ended: string | undefined): boolean {
  return untold !== undefined && (ended === undefined || ended === "denied" || ended === "interrupted");
}

function taskFor(record: AgentRecord, { turn }: Sight, circumstances: StepInputs): SupervisorTask | undefined {
  const { ownerAway, setAside } = circumstances;
  const { untold } = record;
  const message = untold?.message ?? (ownerAway ? DENIED_BY_RULE : undefined);
  if (message && isStoppedByDenial(record, turn?.ended)) return { do: "explain", name: "explain", message };
  const granted = setAside.find(({ grant }) => grant && !grant.told);
  if (granted)
    return { do: "tell_grant", name: granted.itemId, grantId: granted.itemId, message: grantMessage(granted.subject) };
  return urgeFor(record, turn, circumstances);
}

/** An agent that stopped with open todos is told to go on so often, and again only after progress. */
export function urgeFor(
  { urged }: AgentRecord,
  turn: SeenTurn | undefined,
  { ownerAway, settings }: StepInputs,
): Extract<SupervisorTask, { do: "urge" }> | undefined {
  const stoppedEarly = turn && turn.openTodos > 0 && (turn.ended === "finished" || turn.ended === "asked");
  if (!ownerAway || !stoppedEarly || (urged?.times ?? 0) >= settings.keep_going || urged?.progress === turn.progress)
    return undefined;
  return { do: "urge", name: "urge", message: KEEP_GOING, progress: turn.progress };
}
