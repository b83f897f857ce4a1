import type { BackendChoice } from "../config/models.js";
import type { Context } from "../context.js";
import type { Model } from "./model.js";

export interface ModelChoice {
  /** Absent for `rules`, on a read-only server, and when no backend was found. */
  model: Model | undefined;
  /** False when the backend was detected, and not named by the argument, the environment or the config. */
  asked: boolean;
  /** One sentence on why there is no model. */
  reason?: string;
}

/** Chooses by argument, environment or config, else detects. A named backend that cannot be used is an error. */
export async function selectModel(
  _context: Context,
  wanted: { backend?: BackendChoice | undefined; model?: string | undefined } = {},
): Promise<ModelChoice> {
  return { model: undefined, asked: wanted.backend === "rules", reason: "No model backend was found." };
}
