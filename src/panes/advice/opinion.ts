import * as z from "zod";
import { STATES } from "../../agents/kit/screen-reading.js";
import type { Assessment } from "../../policy/action.js";
import { clip, sha256 } from "../../text/format.js";
import { redact, redactedLine } from "../../text/redact.js";
import type { Dialog } from "../dialog/describe.js";
import type { Verdict } from "../verdict.js";

const DIALOG_KINDS = ["permission", "question", "plan", "trust", "login", "menu"] as const;
const ERROR_KINDS = ["rate_limit", "api_error"] as const;
const MAX_OPTIONS = 12;

/** What a model makes of a screen. Only the state must be right in form; the rest falls back to the harmless choice. */
export const opinionSchema = z.object({
  agent: z.string().catch("none"),
  state: z.enum(STATES),
  kind: z.enum([...DIALOG_KINDS, ...ERROR_KINDS, "none"]).catch("none"),
  waiting_for: z.string().catch(""),
  subject: z.string().catch(""),
  options: z
    .array(
      z.object({
        label: z.string(),
        keys: z.string().catch(""),
        raw: z.boolean().catch(false),
        effect: z.enum(["allow_once", "allow_always", "deny", "other"]).catch("other"),
      }),
    )
    .catch([]),
  reasoning: z.string().catch(""),
});

export type Opinion = z.output<typeof opinionSchema>;

/** The schema in the strict form that providers enforce, which allows no defaults. */
export function opinionJsonSchema(): Record<string, unknown> {
  const { $schema: _, ...schema } = z.toJSONSchema(opinionSchema, {
    override: ({ jsonSchema }) => delete jsonSchema.default,
  });
  return schema;
}

/** The opinion in the shape of every verdict. An agent that the process tree named keeps that name. */
export function verdictFrom(
  opinion: Opinion,
  parsed: Verdict,
  source: "llm" | "cache",
  assessment: Assessment,
): Verdict {
  const named = /^[\w .-]{1,40}$/.test(opinion.agent) ? opinion.agent.toLowerCase() : "none";
  const agent = parsed.agent === "none" ? named : parsed.agent;
  const state = agent === "none" ? "not_agent" : opinion.state === "not_agent" ? "unknown" : opinion.state;
  const kinds = state === "blocked" ? DIALOG_KINDS : state === "error" ? ERROR_KINDS : [];
  const waits = state === "blocked" || (state === "not_agent" && opinion.options.length > 0);
  return {
    pane: parsed.pane,
    location: parsed.location,
    agent,
    program: parsed.program,
    state,
    since: parsed.since,
    kind: kinds.find((kind) => kind === opinion.kind),
    waiting_for: redactedLine(opinion.waiting_for, 400) || parsed.waiting_for,
    dialog: waits ? dialogFrom(opinion, assessment) : undefined,
    reasoning: redactedLine(opinion.reasoning, 600) || "The model gave no reason.",
    source,
  };
}

function dialogFrom({ subject, waiting_for, options }: Opinion, { level, reason }: Assessment): Dialog {
  return {
    // No parser gives such an id, so no nudge can present it as a dialog that was really read.
    id: `llm-${sha256(JSON.stringify([subject, options.map(({ label }) => label)])).slice(0, 6)}`,
    subject: clip(redact(subject || waiting_for), 2000),
    truncated: false,
    risk: level === "high" ? "high" : "medium",
    risk_reason: level === "high" ? reason : undefined,
    routine: false,
    options: options.slice(0, MAX_OPTIONS).map(({ label, keys, raw, effect }) => ({
      label: redactedLine(label, 200),
      selected: false,
      effect,
      keys: redactedLine(keys, 100),
      raw,
    })),
  };
}
