// Who is there: the supervisors that run, and the owner.
import { isSameProcess, type ProcessIdentity } from "../system/process-facts.js";
import { Records, type StoreContext } from "./records.js";

export interface SupervisorPresence extends ProcessIdentity {
  /** What it looks after, and by which settings. */
  filter?: string | undefined;
  tmuxSocket?: string | undefined;
  configFile: string;
  /** When it found the owner to be away. */
  awaySinceMs?: number | undefined;
}

type PresenceContext = Omit<StoreContext, "signal">;

export const supervisors = new Records<SupervisorPresence>("supervisors", 1);
const owner = new Records<{ answeredMs: number }>("owner", 1);

/** By id. */
export function runningSupervisors(context: PresenceContext): Map<string, SupervisorPresence> {
  return new Map([...supervisors.readAll(context)].filter(([, presence]) => isSameProcess(presence)));
}

export function lastOwnerAnswerMs(context: PresenceContext): number {
  return owner.read("presence", context)?.answeredMs ?? 0;
}

/** The owner is back with their next answer. */
export function isOwnerAway(
  { awaySinceMs }: Pick<SupervisorPresence, "awaySinceMs">,
  context: PresenceContext,
): boolean {
  return awaySinceMs !== undefined && awaySinceMs >= lastOwnerAnswerMs(context);
}

export async function noteOwnerAnswer(context: StoreContext & { now: () => number }): Promise<void> {
  await owner.update("presence", context, () => ({ answeredMs: context.now() }));
}
