import * as z from "zod";
import { loggedTurnSchema } from "./logged-turn.js";

export const snapshotSchema = z.object({
  version: z.literal(1, "this release reads version 1; upgrade watchmate"),
  cols: z.int().min(1),
  rows: z.int().min(1),
  /** The pane's folder. */
  cwd: z.string().optional(),
  /** The multiplexer's name for the program in front. */
  command: z.string(),
  /** The arguments of each foreground process, outermost first, leaving out interactive shells. */
  processes: z.array(z.array(z.string())),
  title: z.string(),
  alternate_screen: z.boolean().optional(),
  cursor: z.object({ x: z.int(), y: z.int(), visible: z.boolean().optional() }).optional(),
  /** The visible rows, with colour codes where the multiplexer gives them. */
  screen: z.string(),
  /** The history above the screen, when the top of a dialog has scrolled into it. */
  above: z.string().optional(),
  /** From the agent's status file, where it keeps one. */
  agent_status: z
    .object({ status: z.string(), waitingFor: z.string().optional(), since_ms: z.number().optional() })
    .optional(),
  /** What the end of the pane's session log says, where the session is known. */
  log: loggedTurnSchema.optional(),
  /** Whether the conversation on screen changed between two looks. Absent when there was only one. */
  changing: z.boolean().optional(),
  /** The owner's `other_agents`. */
  other_agents: z.array(z.string()).optional(),
  /** When it was taken, in milliseconds since the epoch. */
  taken_ms: z.number().optional(),
});

/** Everything that a verdict depends on. */
export type Snapshot = z.output<typeof snapshotSchema>;
