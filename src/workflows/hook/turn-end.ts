import type { HookEvent } from "../../agents/kit/hook.js";
import { noteHookRun } from "../../channels/hook.js";
import { isOwnerAway } from "../../store/presence.js";
import { type HookRun, standingOf } from "./run.js";

/** Notes how the agent takes messages, and while the owner is away keeps its turn going if it has open todos. */
export async function atTurnEnd(
  event: Extract<HookEvent, { type: "turn_end" | "turn_failed" }>,
  run: HookRun,
): Promise<unknown> {
  const { excluded, supervisors } = await standingOf(run);
  if (excluded) return undefined;
  noteHookRun(event.caller, undefined, run.context);
  const [supervisor] = supervisors.find(([, presence]) => isOwnerAway(presence, run.context)) ?? [];
  if (event.type !== "turn_end" || !supervisor) return undefined;
  const message = await (await import("./keep-going.js")).urgeOn(supervisor, run, event.lastReply);
  return message && event.goOn(message);
}
