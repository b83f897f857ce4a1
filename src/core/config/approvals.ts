import * as z from "zod";
import { ntfyTopic } from "./addresses.js";
import { whyNeverMatches } from "./dead-rules.js";

const SUBJECTS = ["command", "edit", "read", "tool", "fetch"] as const;
const MAX_RULES = 1000;
const folder = z.string().regex(/^(?:\/|~\/|~$)/, "must be a folder that starts with / or ~/");

const pattern = (kind: (typeof SUBJECTS)[number]) =>
  z
    .string()
    .trim()
    .min(1)
    .max(500)
    .superRefine((given, context) => {
      const message = whyNeverMatches(kind, given);
      if (message) context.addIssue({ code: "custom", message });
    })
    .optional();

/** Many stars in one name, or in one path, would make matching slow. */
const glob = (kind: "edit" | "read") =>
  pattern(kind).refine(
    (given = "") =>
      given.split("**").length <= 4 &&
      given.split(/[/]/).every((name) => name.split(/\*+/).length <= 4) &&
      !/[()]/.test(given),
    "may hold ** three times, three * in one name, and no round brackets",
  );

const rule = z
  .strictObject({
    command: pattern("command"),
    edit: glob("edit"),
    read: glob("read"),
    tool: pattern("tool"),
    fetch: pattern("fetch"),
    /** The project for which the rule holds, with its worktrees. */
    in: folder
      .regex(/^[^*\p{Cf}]*$/u, "can never match: it must be one folder, with no * and no invisible character")
      .optional(),
    then: z.enum(["approve", "ask", "deny"]),
    message: z.string().min(1).max(1000).optional(),
  })
  .refine(
    (given) => SUBJECTS.filter((subject) => given[subject] !== undefined).length === 1,
    `a rule needs exactly one of ${SUBJECTS.join(", ")}`,
  );

export type Rule = z.output<typeof rule>;

/** The keys of the config file that say what may happen while the owner is away. */
export const approvalSettings = {
  rules: z.array(rule).max(MAX_RULES).default([]),
  supervise: z
    .strictObject({
      approve: z.enum(["routine", "reads", "rules"]).default("routine"),
      resume_after_limit: z.boolean().default(true),
      stall_minutes: z.number().positive().max(10_080).default(10),
      wait_minutes: z
        .union([z.number().min(0).max(10_080), z.literal("never")], "must be a number of minutes, or never")
        .default(10),
      keep_going: z.int().min(0).max(100).default(3),
    })
    .prefault({}),
  notify: z
    .strictObject({
      /** A program and its arguments. A one-line summary is added as the last. */
      run: z.array(z.string()).min(1).optional(),
      ntfy: ntfyTopic.optional(),
    })
    .prefault({}),
  delegate: z
    .strictObject({
      allow: z.boolean().default(true),
      max_agents: z.int().min(1).max(1000).default(8),
      /** Where an agent may start another, besides its own repository. */
      folders: z.array(folder).default([]),
      /** The agents that start with their own permission settings. */
      own_settings: z.array(z.string().min(1)).default([]),
      sandbox: z.boolean().default(true),
      /** A program and its arguments, run in each new worktree. */
      prepare: z.array(z.string()).default([]),
    })
    .prefault({}),
};
