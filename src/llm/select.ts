import { agentOfClient } from "../agents/index.js";
import type { Context } from "../core/context.js";
import { WatchmateError } from "../text/errors.js";
import { createModel } from "./ask.js";
import { isUsable, loadBackend } from "./backends/index.js";
import { BACKEND_CHOICES, BACKEND_NAMES } from "./backends/names.js";
import { modelFault } from "./faults.js";
import { INSIDE_MODEL_RUN } from "./folder.js";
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
  context: Context,
  wanted: { backend?: string | undefined; model?: string | undefined } = {},
): Promise<ModelChoice> {
  const standing = backendFromEnvironment(context) ?? context.config.backend;
  const choice = wanted.backend ?? standing;
  const asked = choice !== "auto";
  if (choice === "rules") return { model: undefined, asked, reason: "The backend is set to rules." };
  if (context.readOnly || context.env[INSIDE_MODEL_RUN])
    return { model: undefined, asked: false, reason: "This server calls no model." };

  const id = asked ? choice : usableBackends(context)[0];
  if (!id)
    return {
      model: undefined,
      asked,
      reason: "No model backend was found: no agent CLI is on PATH and no API key is set.",
    };
  const backend = await loadBackend(id);
  if (!backend) throw noSuchBackend("The backend", id);
  if (!isUsable(id, context)) {
    const { program } = backend;
    const message = program ? `${program} is not on PATH` : "no key is set";
    throw modelFault({ fault: program ? "missing_program" : "bad_login", message }, backend, context);
  }
  // WATCHMATE_MODEL names a model of the standing backend, which another backend would not know.
  const fromEnvironment =
    standing === id || standing === "auto" || standing === "rules" ? context.env.WATCHMATE_MODEL : undefined;
  const name = wanted.model || fromEnvironment || context.config.backends[id]?.model || backend.defaultModel;
  if (name?.startsWith("-"))
    throw new WatchmateError("usage", `"${name}" is not a model's name.`, "Give a name that the backend knows.");
  return { model: createModel(backend, name, context), asked };
}

/** The backends that could be used here. The caller's own agent comes first, since it is known to be logged in. */
export function usableBackends(context: Context): string[] {
  const callers = agentOfClient(context.caller.client)?.id;
  return BACKEND_NAMES.filter((name) => isUsable(name, context)).sort(
    (a, b) => Number(b === callers) - Number(a === callers),
  );
}

function backendFromEnvironment({ env: { WATCHMATE_BACKEND: name } }: Context): string | undefined {
  if (name && !BACKEND_CHOICES.includes(name)) throw noSuchBackend("WATCHMATE_BACKEND", name);
  return name || undefined;
}

function noSuchBackend(source: string, name: string): WatchmateError {
  return new WatchmateError(
    "config",
    `${source} is "${name}", which is no backend.`,
    `Use one of: ${BACKEND_CHOICES.join(", ")}.`,
  );
}
