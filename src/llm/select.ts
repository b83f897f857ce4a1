import { type BackendChoice, backendChoice, MODEL_BACKENDS, type ModelBackend } from "../core/config/models.js";
import type { Context } from "../core/context.js";
import { findProgram } from "../system/programs.js";
import { WatchmateError } from "../text/errors.js";
import { createModel } from "./ask.js";
import { catalog } from "./catalog.js";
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
  wanted: { backend?: BackendChoice | undefined; model?: string | undefined } = {},
): Promise<ModelChoice> {
  const standing = backendFromEnvironment(context) ?? context.config.backend;
  const choice = wanted.backend ?? standing;
  const asked = choice !== "auto";
  if (choice === "rules") return { model: undefined, asked, reason: "The backend is set to rules." };
  if (context.readOnly || context.env[INSIDE_MODEL_RUN])
    return { model: undefined, asked: false, reason: "This server calls no model." };

  const backend = asked ? choice : usableBackends(context)[0];
  if (!backend)
    return {
      model: undefined,
      asked,
      reason: "No model backend was found: no agent CLI is on PATH and no API key is set.",
    };
  if (!isUsable(backend, context)) {
    const { program } = catalog[backend];
    throw modelFault(
      program ? "missing_program" : "bad_login",
      backend,
      program ? `${program} is not on PATH` : "no key is set",
      context,
    );
  }
  // WATCHMATE_MODEL names a model of the standing backend, which another backend would not know.
  const fromEnvironment =
    standing === backend || standing === "auto" || standing === "rules" ? context.env.WATCHMATE_MODEL : undefined;
  const name =
    wanted.model || fromEnvironment || context.config.backends[backend]?.model || catalog[backend].defaultModel;
  if (name?.startsWith("-"))
    throw new WatchmateError("usage", `"${name}" is not a model's name.`, "Give a name that the backend knows.");
  return { model: createModel(backend, name, context), asked };
}

/** The backends that could be used here. The caller's own agent comes first, since it is known to be logged in. */
export function usableBackends(context: Context): ModelBackend[] {
  const isCallers = (backend: ModelBackend): number =>
    Number(context.caller.client?.startsWith(backend) === true && catalog[backend].program !== undefined);
  return MODEL_BACKENDS.filter((backend) => isUsable(backend, context)).sort((a, b) => isCallers(b) - isCallers(a));
}

function isUsable(backend: ModelBackend, { env }: Context): boolean {
  const { program, keyVariables, urlVariable } = catalog[backend];
  return program
    ? findProgram(program, env) !== undefined
    : [...keyVariables, urlVariable].some((name) => name && env[name]);
}

function backendFromEnvironment({ env }: Context): BackendChoice | undefined {
  if (!env.WATCHMATE_BACKEND) return undefined;
  const parsed = backendChoice.safeParse(env.WATCHMATE_BACKEND);
  if (parsed.success) return parsed.data;
  throw new WatchmateError(
    "config",
    `WATCHMATE_BACKEND is "${env.WATCHMATE_BACKEND}", which is no backend.`,
    `Use one of: ${backendChoice.options.join(", ")}.`,
  );
}
