import type { Environment, Runner } from "../../system/process.js";
import { valueAt } from "./tool-approvals.js";

/** How an agent is started. */
export interface Launcher {
  /** The arguments that open its interface. They never hold a bypass flag, and the prompt never stands where a flag could. */
  arguments(start: { prompt?: string | undefined; session?: string | undefined }): string[];
  /** It drops a prompt that comes with a session to resume, so the prompt is sent once it is up. */
  resumesWithoutPrompt?: boolean;
  /** The variables that say where its settings and sessions are. */
  folderVariables: readonly string[];
  /** What makes it ask before it acts. This never loosens a setting of the user's. */
  asking(site: LaunchSite): Promise<AskingLaunch>;
}

/** Where an agent is about to start. */
export interface LaunchSite extends Runner {
  program: string;
  /** The environment that it will have. */
  env: Environment;
  home: string;
  /** The top of its project, and each folder from there down to the one in which it starts. */
  folders: readonly string[];
  /** The checkout to which its worktree belongs. */
  repository: string | undefined;
  /** The log of the session that it resumes. */
  resumedLog: string | undefined;
  /** Whether the owner wants a sandbox that is optional turned on. */
  sandbox: boolean;
  /** The parsed settings files, with undefined for one that is absent. */
  readSettings(files: readonly string[]): Promise<unknown[]>;
}

export type AskingLaunch =
  | { asks: true; arguments?: string[]; env?: Record<string, string>; note?: string | undefined }
  /** `because` is a clause about the agent, such as "it has no approvals". */
  | { asks: false; because: string };

/** A setting from the last of these files that has it. */
export function lastSetting(settings: readonly unknown[], ...keys: string[]): unknown {
  return settings.map((each) => valueAt(each, ...keys)).findLast((value) => value !== undefined);
}
