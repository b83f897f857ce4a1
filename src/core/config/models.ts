import { z } from "zod";

export const MODEL_BACKENDS = ["claude", "codex", "gemini", "opencode", "anthropic", "openai"] as const;
export type ModelBackend = (typeof MODEL_BACKENDS)[number];

/** `rules` means no model; `auto` takes the first backend that is found. */
export const backendChoice = z.enum(["auto", "rules", ...MODEL_BACKENDS]);
export type BackendChoice = z.output<typeof backendChoice>;

const backendSettings = z.strictObject({
  model: z.string().min(1).optional(),
  token_budget: z.int().min(2000).optional(),
  timeout_seconds: z.number().positive().max(86_400).optional(),
});

/** The keys of the config file that concern models. */
export const modelSettings = {
  backend: backendChoice.default("auto"),
  backends: z.partialRecord(z.enum(MODEL_BACKENDS), backendSettings).default({}),
  pane_llm: z.enum(["agents", "all", "off"]).default("agents"),
};
