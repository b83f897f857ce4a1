import * as z from "zod";

/** What a nudge may do. Only the owner's config file sets it. */
const policy = z.strictObject({
  deny: z.boolean().default(true),
  answer: z.boolean().default(true),
  allow_once: z.boolean().default(true),
  allow_always: z.boolean().default(false),
  high_risk: z.boolean().default(false),
  unreadable: z.boolean().default(false),
  /** What may be typed into a shell: routine commands, any line that is not of high risk, or nothing. */
  shells: z.literal(["routine", true, false]).default("routine"),
});

export type Policy = z.output<typeof policy>;

/** The keys of the config file that concern panes. */
export const paneSettings = {
  tmux_socket: z.string().min(1).optional(),
  /** More tmux servers to watch. */
  tmux_sockets: z.array(z.string().min(1)).default([]),
  /** More program names to take for agents. */
  other_agents: z.array(z.string().min(1)).default([]),
  /** Whole session names, in which `*` stands for any text. */
  exclude_sessions: z.array(z.string().min(1)).default([]),
  policy: policy.prefault({}),
};
