import fs from "node:fs/promises";
import path from "node:path";
import { agents } from "../../agents/index.js";
import type { AgentBackend, BackendFailure, HeadlessRun, ModelAnswer, ModelAttempt } from "../../agents/kit/backend.js";
import type { Context } from "../../core/context.js";
import { makePrivateFolder } from "../../system/files.js";
import type { Environment } from "../../system/process.js";
import { findProgram } from "../../system/programs.js";
import { INSIDE_MODEL_RUN, MODEL_FOLDER_PREFIX } from "../folder.js";

/** Ends a run from within the agent's own steps. */
class RunFailed extends Error {
  constructor(readonly failure: BackendFailure) {
    super(failure.message);
  }
}

/** Runs an agent's CLI as a model, in a folder that is removed afterwards. */
export async function runAgent(
  program: string,
  backend: AgentBackend,
  attempt: ModelAttempt,
  context: Context,
): Promise<ModelAnswer | BackendFailure> {
  // Not under /tmp: the CLIs take settings from the folders above their own, and anyone can write there.
  await makePrivateFolder(context.cacheDir);
  const root = await fs.realpath(await fs.mkdtemp(path.join(context.cacheDir, MODEL_FOLDER_PREFIX)));
  try {
    const cwd = path.join(root, path.basename(root));
    await fs.mkdir(cwd);
    const env = { ...withoutCaller(context.env), PWD: cwd, NO_COLOR: "1", [INSIDE_MODEL_RUN]: "1" };
    const file: HeadlessRun["file"] = async (name, content) => {
      await fs.writeFile(path.join(root, name), content);
      return path.join(root, name);
    };
    const run: HeadlessRun["run"] = async (args, given = {}) => {
      const { signal, timeoutMs } = attempt;
      const found = findProgram(program, context.env);
      const options = { cwd, input: given.input, signal, timeoutMs, killTree: true, env: { ...env, ...given.env } };
      const result = found && (await context.run(found, args, options));
      if (!result || result.missing)
        throw new RunFailed({ fault: "missing_program", message: `${program} is not on PATH` });
      if (!result.timedOut) return result;
      const message = `no answer within ${timeoutMs / 1000} s`;
      throw new RunFailed(backend.explainTimeout?.(result.stderr) ?? { fault: "timeout", message });
    };
    const outcome = await backend.complete(attempt, { env, file, run });
    return "text" in outcome ? { ...outcome, text: outcome.text.replaceAll("＠", "@") } : outcome;
  } catch (error) {
    if (error instanceof RunFailed) return error.failure;
    throw error;
  } finally {
    await fs.rm(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Any agent may be the caller, so the variables of all of them go, with those that name the caller's pane. */
function withoutCaller(env: Environment): Environment {
  const patterns = [/^(?:TMUX|ZELLIJ)/, ...agents.flatMap(({ sessionVariables }) => sessionVariables ?? [])];
  return Object.fromEntries(Object.entries(env).filter(([name]) => !patterns.some((pattern) => pattern.test(name))));
}
