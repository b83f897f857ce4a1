import { Records } from "./records.js";

/** A `caller` is held to the policy, the `supervisor` to what may pass unasked, and the `owner` to neither. */
export type Actor = "caller" | "supervisor" | "owner";

/** The last answer that went to an agent. It is written before the answer goes out. */
export interface LastAnswer {
  requestId: string;
  by: Actor;
  atMs: number;
  /** The dialog as the screen showed it, and its logged call. */
  screen: string;
  call?: string | undefined;
  /** The agent was seen to take it in. */
  reacted?: boolean | undefined;
}

/** By the agent's key. Only the holder of that agent's lock writes one. */
export const lastAnswers = new Records<LastAnswer>("answers", 1);
