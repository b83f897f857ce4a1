import type { Host } from "../core/context.js";
import type { AgentBackend } from "./kit/backend.js";
import type { DirectSource } from "./kit/direct.js";
import type { AgentHook, HookSettings } from "./kit/hook.js";
import type { Launcher } from "./kit/launcher.js";
import type { LogSource } from "./kit/log-source.js";
import type { RecordingLook } from "./kit/recording-look.js";
import type { ScreenDriver } from "./kit/screen-driver.js";
import type { ToolApprovals } from "./kit/tool-approvals.js";

/** All that watchmate knows of one coding agent. The facts are plain data; code is loaded on first use. */
export interface Agent {
  /** Its name in results, arguments and settings, and the name of its folder. */
  id: string;
  title: string;
  /** The command that starts it. */
  program: string;
  /** The release that the live suite runs. */
  testedVersion?: string;
  process: ProcessMatch;
  /** The files that set what it may do: globs, each matched against the end of a path. */
  controlFiles: readonly string[];
  /** It runs commands in a sandbox, and its dialog does not say for certain that a yes keeps them there. */
  asksToLeaveSandbox?: boolean;
  /** The flags that turn its own approvals off. */
  bypassFlags?: readonly string[];
  /** More such flags, which other programs have too. They count only after its own name. */
  ambiguousBypassFlags?: readonly string[];
  /** How the name that it gives as an MCP client starts, or a pattern where the start is too short to tell. */
  clientName?: string | RegExp;
  /** The variables with which it tells the programs that it runs of its session. No other agent may inherit them. */
  sessionVariables?: RegExp;

  registration?: Registration;
  /** How it is told to call watchmate's tools without asking. Absent where it never asks. */
  approvals?(): Promise<ToolApprovals>;
  launch?(): Promise<Launcher>;

  /** How its running sessions are reached without a pane. */
  direct?: DirectSource;
  hook?: { load(): Promise<AgentHook>; settings(): Promise<HookSettings> };

  recording?(): Promise<RecordingLook>;
  /** Its CLI as a language model. */
  backend?(): Promise<AgentBackend>;
  screen?(): Promise<ScreenDriver>;

  logs?(): Promise<LogSource>;
}

/** How an agent shows among a pane's processes, besides under the name of its `program`. */
export interface ProcessMatch {
  otherNames?: readonly string[];
  /** A path that gives it away where the file's own name does not: a package's entry script, or a versioned binary. */
  installPath?: RegExp;
  /** The arguments, each followed by a space, without which a program of its name is something else. */
  arguments?: RegExp;
  /** Its terminal title, for a process that shows only a version number as its name. */
  versionedTitle?: RegExp;
  /** The arguments, each followed by a space, with which it runs without its interface. */
  headless?: RegExp;
  /** The flags with which it works in another folder, while its process stays where it was started. */
  folderFlags?: readonly string[];
  /** The command line of a daemon that serves all its panes, and so has the parent and environment of only one. */
  sharedDaemon?: RegExp;
  /** An argument with which it does not use that daemon. */
  leavesDaemon?: RegExp;
}

/** How an agent keeps its MCP servers. `name` is the server's name, and `command` its program and arguments. */
export interface Registration {
  /** The user's config files that may hold a server. */
  files(host: Pick<Host, "env" | "home">): string[];
  /** The table of servers in such a file. */
  table: string;
  /** The fields of a server's entry that say what to run. */
  launchFields(command: readonly string[]): Record<string, unknown>;
  /** Absent where the agent has no such command that works. The entry is then written into the first of `files` that exists. */
  addArguments?(name: string, command: readonly string[]): string[];
  /** Absent where the agent has no such command. */
  removeArguments?(name: string): string[];
}
