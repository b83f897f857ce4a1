import { parseArgs } from "node:util";
import { createHost, type Locations } from "../core/host.js";
import { BACKEND_NAMES } from "../llm/backends/names.js";
import { errorMessage } from "../text/errors.js";
import { handleHook } from "../workflows/hook/index.js";

const FLAGS = ["config", "state-dir", "clarifications-dir", "tmux-socket"];

export function runHookCommand(args: string[]): Promise<void> {
  const options = Object.fromEntries(FLAGS.map((flag) => [flag, { type: "string" as const }]));
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const [configFile, stateDir, clarificationsDir, tmuxSocket] = FLAGS.map((flag) => values[flag]?.toString());
  return runHook(positionals[0] ?? "", { configFile, stateDir, clarificationsDir, tmuxSocket });
}

/** JSON in, JSON out. On any fault it gives no opinion and exits with 0, so that the agent goes on as it would without it. */
export async function runHook(agent: string, locations: Locations): Promise<void> {
  process.stdout.removeAllListeners("error").on("error", () => process.exit(0));
  process.on("SIGXFSZ", () => {}).on("uncaughtException", giveUp);
  try {
    const host = createHost({ ...locations, backendNames: BACKEND_NAMES });
    const chunks: Buffer[] = [];
    for await (const chunk of process.stdin) chunks.push(chunk);
    const input = Buffer.concat(chunks).toString();
    const reply = await handleHook(agent, input, host);
    if (reply !== undefined) process.stdout.write(`${JSON.stringify(reply)}\n`);
    host.close();
  } catch (error) {
    giveUp(error);
  }
}

function giveUp(error: unknown): void {
  process.stderr.write(`watchmate hook: ${errorMessage(error).split("\n", 1)[0]}\n`, () => process.exit(0));
}
