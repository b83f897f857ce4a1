import * as z from "zod";

const backendSettings = z.strictObject({
  model: z.string().min(1).optional(),
  token_budget: z.int().min(2000).optional(),
  timeout_seconds: z.number().positive().max(86_400).optional(),
});

/** The keys of the config file that concern models. The backends' names come from above, since most are agents. */
export function modelSettings(backendNames: readonly string[]) {
  return {
    backend: z.enum(["auto", "rules", ...backendNames]).default("auto"),
    backends: z.partialRecord(z.enum(backendNames), backendSettings).default({}),
    pane_llm: z.enum(["agents", "all", "off"]).default("agents"),
  };
}
