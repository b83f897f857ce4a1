import { z } from "zod";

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
  /** From the agent's status file, where it keeps one. */
  agent_status: z.object({ status: z.string(), waitingFor: z.string().optional() }).optional(),
});

/** Everything that a verdict depends on. */
export type Snapshot = z.output<typeof snapshotSchema>;
