import { agentNamed, agentsWith } from "../../agents/index.js";
import { contextWith, type Host } from "../../core/host.js";
import { runningSupervisors } from "../../store/presence.js";
import { WatchmateError } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";
import { hookConfig } from "./config.js";
import type { HookRun } from "./run.js";

/** Gives what the agent is to be told, or undefined for no opinion. */
export async function handleHook(agent: string, input: string, host: Host): Promise<unknown> {
  const hook = await agentNamed(agent)?.hook?.load();
  if (!hook) {
    const known = agentsWith("hook").map(({ id }) => id);
    throw new WatchmateError("usage", `There is no hook for "${agent}", only for ${known.join(", ")}.`, "");
  }
  const event = hook.read(parseJson(input.trim()), host.env);
  if (!event) return undefined;
  const { value: config, stamp, isCurrent } = await hookConfig(host);
  const context = contextWith(host, config, { surface: "hook" });
  // A supervisor that works by other settings does not vouch for these.
  const supervisors = [...runningSupervisors(context)].filter(
    ([, { configFile }]) => isCurrent && configFile === host.configFile,
  );
  const run: HookRun = {
    agent,
    hook,
    caller: event.caller,
    context,
    configStamp: stamp,
    supervisors: new Map(supervisors),
  };
  switch (event.type) {
    case "before_call":
      if (supervisors.length === 0 && config.rules.every(({ then }) => then === "approve")) return undefined;
      return (await import("./before-call.js")).beforeCall(event, run);
    case "asking":
      return isCurrent ? (await import("./asking.js")).passOnAnswer(event, run) : undefined;
    default:
      return (await import("./turn-end.js")).atTurnEnd(event, run);
  }
}
