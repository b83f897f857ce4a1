import { type Config, loadConfig } from "./config/load.js";
import { readSettled } from "./config/settled.js";
import { type CallContext, type Context, contextWith, type Host } from "./host.js";

export * from "./host.js";

export async function createContext(host: Host, call: Partial<CallContext> = {}): Promise<Context> {
  return contextWith(host, await loadConfig(host.configFile, host.options.backendNames), call);
}

/** The same call with the config as it stands now, for work that goes on for long. */
export async function withCurrentConfig<Extended extends Context>(context: Extended): Promise<Extended> {
  return { ...context, config: (await settledConfig(context)).value };
}

/** The config once its file has stayed as it is for a moment, so that it is not one that is half saved. */
export function settledConfig({ configFile, signal, options }: Context): Promise<{ value: Config; stamp: string }> {
  return readSettled(configFile, signal, () => loadConfig(configFile, options.backendNames));
}
