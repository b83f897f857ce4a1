import fs from "node:fs/promises";
import path from "node:path";
import replySchema from "../../prompts/reply-schema.md";
import type { ModelBackend } from "../core/config/models.js";
import type { Context } from "../core/context.js";
import { makePrivateFolder } from "../system/files.js";
import type { Environment, ProcessResult } from "../system/process.js";
import { findProgram } from "../system/programs.js";
import { fillTemplate } from "../text/format.js";
import type { Answer, Attempt } from "./backend.js";
import { type Failure, faultFrom, modelFault } from "./faults.js";
import { INSIDE_MODEL_RUN, MODEL_FOLDER_PREFIX } from "./folder.js";

/** The temporary place of one headless run. */
export interface AgentRun {
  /** The empty working folder. */
  cwd: string;
  /** Writes a file that the CLI needs, outside the working folder, and gives its path. */
  file: (name: string, content: string) => Promise<string>;
  /** Runs the backend's program there. A timeout or a missing program is thrown as its fault. */
  run: (args: readonly string[], options?: { input?: string; env?: Environment }) => Promise<ProcessResult>;
}

/** They would make the run pose as the caller's own session or pane. */
const CALLERS_VARIABLES =
  /^(?:TMUX|ZELLIJ|CLAUDECODE$|CLAUDE_PROJECT_DIR|CLAUDE_CODE_(?:SESSION_ID|MESSAGING|ENTRYPOINT|SSE_PORT)|CODEX_THREAD_ID|GEMINI_CLI$|GEMINI_CLI_IDE|OPENCODE_PID)/;

/** Runs an agent's CLI as a model, in a folder that is removed afterwards. */
export async function runAgent(
  backend: ModelBackend,
  attempt: Attempt,
  context: Context,
  work: (run: AgentRun) => Promise<Answer | Failure>,
): Promise<Answer> {
  // Not under /tmp: the CLIs take settings from the folders above their own, and anyone can write there.
  await makePrivateFolder(context.cacheDir);
  const root = await fs.realpath(await fs.mkdtemp(path.join(context.cacheDir, MODEL_FOLDER_PREFIX)));
  try {
    const cwd = path.join(root, path.basename(root));
    await fs.mkdir(cwd);
    const inherited = Object.fromEntries(Object.entries(context.env).filter(([name]) => !CALLERS_VARIABLES.test(name)));
    const outcome = await work({
      cwd,
      file: async (name, content) => {
        await fs.writeFile(path.join(root, name), content);
        return path.join(root, name);
      },
      run: async (args, { input, env } = {}) => {
        const { signal, timeoutMs } = attempt;
        const program = findProgram(backend, context.env);
        const options = {
          cwd,
          input,
          signal,
          timeoutMs,
          killTree: true,
          env: { ...inherited, PWD: cwd, NO_COLOR: "1", [INSIDE_MODEL_RUN]: "1", ...env },
        };
        const result = program && (await context.run(program, args, options));
        if (!result || result.missing)
          throw modelFault("missing_program", backend, `${backend} is not on PATH`, context);
        if (result.timedOut) throw timeoutFault(backend, result, timeoutMs, context);
        return result;
      },
    });
    if ("text" in outcome) return { ...outcome, text: outcome.text.replaceAll("＠", "@") };
    throw faultFrom(outcome, backend, context);
  } finally {
    await fs.rm(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Gemini CLI 0.72.0 waits a rate limit out by itself, for longer than any timeout, and says so only on stderr. */
function timeoutFault(backend: ModelBackend, { stderr }: ProcessResult, timeoutMs: number, context: Context): Error {
  const retry = /^Attempt \d+ failed.*$/m.exec(stderr)?.[0];
  const throttled = retry !== undefined && /429|quota|exhausted|rate limit/i.test(retry);
  return modelFault(
    throttled ? "rate_limit" : "timeout",
    backend,
    retry ?? `no answer within ${timeoutMs / 1000} s`,
    context,
  );
}

/** Claude Code and Gemini CLI replace `@path` with that file, even with tools off. A full-width sign reads the same to a model. */
export function defuseMentions(text: string): string {
  return text.replaceAll("@", "＠");
}

/** The instructions, with the schema spelt out for a backend that cannot enforce it. */
export function instructionsWithSchema({ instructions, schema }: Attempt): string {
  return `${instructions}\n\n${fillTemplate(replySchema, { schema: JSON.stringify(schema) })}`;
}

/** All of the prompt as one text. It opens with our words, so it is never taken for a slash command. */
export function wholePrompt(attempt: Attempt): string {
  return defuseMentions(`${instructionsWithSchema(attempt)}\n\n${attempt.prompt}`);
}

/** What is known of a run whose output had no error of the expected form. */
export function unexplained({ stderr, stdout, exitCode }: ProcessResult): Failure {
  const lines = (stderr.trim() || stdout.trim()).split("\n");
  return {
    message: lines.findLast((line) => /error/i.test(line)) || lines.at(-1) || `exit status ${exitCode}, with no output`,
  };
}
