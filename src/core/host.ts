// The process and the call. Nothing here reads the config, so that a hook can load it cheaply.
import { setMaxListeners } from "node:events";
import os from "node:os";
import path from "node:path";
import { resolvePath } from "../system/files.js";
import type { Progress } from "../system/jobs.js";
import { type Environment, type ProcessOptions, type ProcessResult, runProcess } from "../system/process.js";
import type { Config } from "./config/load.js";

/** Where things are. Flags win over the environment, which wins over the config file. */
export interface Locations {
  configFile?: string | undefined;
  stateDir?: string | undefined;
  clarificationsDir?: string | undefined;
  tmuxSocket?: string | undefined;
}

export interface HostOptions extends Locations {
  /** The model backends that the config may name. */
  backendNames: readonly string[];
  env?: Environment;
  cwd?: string;
  readOnly?: boolean;
  now?: () => number;
}

/** What lasts as long as the process. */
export interface Host {
  readonly env: Environment;
  readonly cwd: string;
  readonly home: string;
  readonly configFile: string;
  /** Nothing may be typed, stored or sent to a model. Caches may still be written. */
  readonly readOnly: boolean;
  /** Milliseconds since the epoch. */
  readonly now: () => number;
  /** Aborts when the process is about to end. Work that outlives one call obeys this instead of `signal`. */
  readonly shutdown: AbortSignal;
  readonly close: () => void;
  readonly options: HostOptions;
}

export type { Progress };

/** What the MCP client told about itself. Empty on the command line. */
export interface Caller {
  /** `clientInfo.name`, such as `claude-code` or `codex-mcp-client`. */
  client?: string | undefined;
  /** The call's `_meta`; Codex puts `threadId` there. */
  meta?: Readonly<Record<string, unknown>> | undefined;
  /** Shows a form to the caller's human, when the client can. Resolves to undefined unless the form was accepted. */
  elicit?:
    | ((
        message: string,
        fields: Record<string, FormField>,
        signal: AbortSignal,
      ) => Promise<Record<string, unknown> | undefined>)
    | undefined;
}

export interface FormField {
  title: string;
  description?: string | undefined;
  required: boolean;
}

/** What belongs to one call. */
export interface CallContext {
  readonly surface: "mcp" | "cli" | "api" | "hook" | "web";
  /** Aborts on cancellation and on shutdown. */
  readonly signal: AbortSignal;
  readonly progress: (progress: Progress) => void;
  /** Tells the caller how an argument was understood, beside the result or the error. */
  readonly note: (line: string) => void;
  /** How long the rendered result may be; Infinity when the caller gets the data whole. Paged tools size a page by it. */
  readonly maxChars: number;
  readonly caller: Caller;
}

/** All that a tool needs from outside. The config is read for each call, so a changed policy holds at once. */
export interface Context extends Host, CallContext {
  readonly config: Config;
  /** What must be kept: the audit log, topic links, locks. */
  readonly stateDir: string;
  /** What can be deleted at any time. */
  readonly cacheDir: string;
  readonly clarificationsDir: string;
  readonly tmuxSocket: string | undefined;
  /** Runs a program with this call's environment and signal, and by default a timeout of 10 s. */
  readonly run: (program: string, args: readonly string[], options?: Partial<ProcessOptions>) => Promise<ProcessResult>;
}

export function createHost(options: HostOptions): Host {
  const { env = process.env, cwd = process.cwd(), readOnly = false, now = Date.now } = options;
  const home = env.HOME || os.homedir();
  const configHome =
    env.XDG_CONFIG_HOME && path.isAbsolute(env.XDG_CONFIG_HOME) ? env.XDG_CONFIG_HOME : path.join(home, ".config");
  const configFile = resolvePath(options.configFile ?? path.join(configHome, "watchmate", "config.yaml"), {
    cwd,
    home,
  });
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return {
    env,
    cwd,
    home,
    configFile,
    readOnly,
    now,
    options,
    shutdown: controller.signal,
    close: () => controller.abort(),
  };
}

/** XDG_STATE_HOME is left out on purpose: Codex strips it, and all agents must agree on this folder. */
export function stateDirOf(host: Host, configured?: string): string {
  const given = host.options.stateDir || host.env.WATCHMATE_STATE_DIR;
  return locate(host, given, configured) ?? path.join(host.home, ".local", "state", "watchmate");
}

function locate(host: Host, given: string | undefined, configured: string | undefined): string | undefined {
  if (given) return resolvePath(given, host);
  return configured && resolvePath(configured, { cwd: path.dirname(host.configFile), home: host.home });
}

export function contextWith(host: Host, config: Config, call: Partial<CallContext>): Context {
  const { env, options, shutdown } = host;
  const stateDir = stateDirOf(host, config.state_dir);
  const signal = call.signal ?? shutdown;
  // Each running child and each wait listens to it.
  setMaxListeners(0, signal);
  return {
    ...host,
    surface: "api",
    progress: () => {},
    note: () => {},
    maxChars: Number.POSITIVE_INFINITY,
    caller: {},
    ...call,
    signal,
    config,
    stateDir,
    cacheDir: path.join(stateDir, "cache"),
    clarificationsDir:
      locate(host, options.clarificationsDir || env.WATCHMATE_CLARIFICATIONS_DIR, config.clarifications.dir) ??
      path.join(stateDir, "clarifications"),
    tmuxSocket: locate(host, options.tmuxSocket || env.WATCHMATE_TMUX_SOCKET, config.tmux_socket),
    run: (program, args, given) => runProcess(program, args, { env, signal, timeoutMs: 10_000, ...given }),
  };
}

/** State that outlives a call, such as a cache or a pool of readers: made once for each host, on first use. */
export function perHost<T>(create: (host: Host) => T): (host: Host) => T {
  const made = new WeakMap<AbortSignal, { value: T }>();
  return (host) => {
    const entry = made.get(host.shutdown) ?? { value: create(host) };
    made.set(host.shutdown, entry);
    return entry.value;
  };
}

/** Tells apart the conversations that share one server, where the host names them. */
export function threadOf({ caller }: Context): string {
  return String(caller.meta?.threadId ?? "");
}

/** The same call under another signal, which its child processes obey too. */
export function withSignal<Extended extends Context>(context: Extended, signal: AbortSignal): Extended {
  setMaxListeners(0, signal);
  const run: Context["run"] = (program, args, options) => context.run(program, args, { signal, ...options });
  return { ...context, signal, run };
}
