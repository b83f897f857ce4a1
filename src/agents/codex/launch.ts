import path from "node:path";
import { type Launcher, type LaunchSite, lastSetting } from "../kit/launcher.js";
import { valueAt } from "../kit/tool-approvals.js";

// In Codex 0.177.3 a flag overrides the user's settings, so one is given only where those, or a resumed session, may be loose.
export const launcher: Launcher = {
  arguments: ({ prompt, session }) => [...(session ? ["resume", session] : []), ...(prompt ? ["--", prompt] : [])],
  folderVariables: ["CODEX_HOME"],
  async asking(site) {
    const { settings, isTrusted } = await settingsAt(site);
    const resumes = site.resumedLog !== undefined;
    const policy = lastSetting(settings, "approval_policy");
    const sandbox = lastSetting(settings, "default_permissions") ?? lastSetting(settings, "sandbox_mode");
    const isUnconfined = String(sandbox).endsWith("danger-full-access");
    const mayWrite =
      isUnconfined || sandbox === "workspace-write" || sandbox === ":workspace" || (!sandbox && isTrusted);
    const approval = policy === "untrusted" ? ["-c", 'approval_policy="untrusted"'] : ["-a", "on-request"];
    return {
      asks: true,
      arguments: [
        // Any -c also keeps the session out of the shared daemon, which has another terminal's environment and outlives the pane.
        ...["-c", 'approvals_reviewer="user"'],
        ...(resumes || policy === "never" ? approval : []),
        ...(resumes || isUnconfined ? ["-s", mayWrite ? "workspace-write" : "read-only"] : []),
      ],
    };
  },
};

/** The settings that apply, the strongest last. A project's own count only once it is trusted. */
async function settingsAt(site: LaunchSite): Promise<{ settings: unknown[]; isTrusted: boolean }> {
  const { env, home, folders, repository, readSettings } = site;
  const user = await readSettings([
    "/etc/codex/config.toml",
    path.join(env.CODEX_HOME || path.join(home, ".codex"), "config.toml"),
  ]);
  const levels = [repository ?? "", ...folders].map((folder) => lastSetting(user, "projects", folder, "trust_level"));
  const isTrusted = levels.findLast(Boolean) === "trusted";
  const project = isTrusted
    ? await readSettings(folders.map((folder) => path.join(folder, ".codex", "config.toml")))
    : [];
  const profile = String(lastSetting(user, "profile"));
  return { settings: [...user, ...user.map((each) => valueAt(each, "profiles", profile)), ...project], isTrusted };
}
