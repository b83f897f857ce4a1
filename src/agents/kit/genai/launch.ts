import path from "node:path";
import { type Launcher, type LaunchSite, lastSetting } from "../launcher.js";

/** Where Gemini CLI or a fork of it keeps its approval mode. */
interface ModeSetting {
  folderVariables: readonly string[];
  userFile(site: LaunchSite): string;
  /** The name of its settings folder in a project. */
  projectFolder: string;
  keys: readonly string[];
}

export function launcherWith({ folderVariables, userFile, projectFolder, keys }: ModeSetting): Launcher {
  return {
    arguments: ({ prompt, session }) => [
      ...(session ? ["--resume", session] : []),
      ...(prompt ? [`--prompt-interactive=${prompt}`] : []),
    ],
    folderVariables,
    async asking(site) {
      const inProject = site.folders.map((folder) => path.join(folder, projectFolder, "settings.json"));
      const own = lastSetting(await site.readSettings([userFile(site), ...inProject]), ...keys);
      return { asks: true, arguments: ["--approval-mode", own === "plan" ? own : "default"] };
    },
  };
}
