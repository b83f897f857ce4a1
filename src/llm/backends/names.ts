import { agentsWith } from "../../agents/index.js";

/** The backends, in the order of detection: the agents' CLIs first, as they need no extra key. */
export const BACKEND_NAMES: readonly string[] = [...agentsWith("backend").map(({ id }) => id), "anthropic", "openai"];

/** `rules` means no model; `auto` takes the first backend that is found. */
export const BACKEND_CHOICES: readonly string[] = ["auto", "rules", ...BACKEND_NAMES];
