import path from "node:path";
import { findProgram } from "../../system/programs.js";
import { type Launcher, type LaunchSite, lastSetting } from "../kit/launcher.js";

const STRICTER_MODES = new Set(["plan", "dontAsk"]);
const MANAGED_FOLDERS = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

// Claude Code 2.1.358 starts in auto mode, and a resumed session brings "accept edits" back. The flag overrides both.
export const launcher: Launcher = {
  arguments: ({ prompt, session }) => [...(session ? ["--resume", session] : []), ...(prompt ? ["--", prompt] : [])],
  folderVariables: ["CLAUDE_CONFIG_DIR"],
  async asking(site) {
    const settings = await site.readSettings([
      path.join(site.env.CLAUDE_CONFIG_DIR || path.join(site.home, ".claude"), "settings.json"),
      ...site.folders.flatMap((folder) =>
        ["settings.json", "settings.local.json"].map((name) => path.join(folder, ".claude", name)),
      ),
      ...MANAGED_FOLDERS.map((folder) => path.join(folder, "managed-settings.json")),
    ]);
    const own = String(lastSetting(settings, "permissions", "defaultMode"));
    const isSandboxed = site.sandbox && (await hasSandbox(site));
    // The sandbox does not protect the project, so a command in it must still be asked about.
    const sandbox = { ...(isSandboxed && { enabled: true }), autoAllowBashIfSandboxed: false };
    return {
      asks: true,
      arguments: [
        "--permission-mode",
        STRICTER_MODES.has(own) ? own : "default",
        "--settings",
        JSON.stringify({ sandbox }),
      ],
      note:
        site.sandbox && !isSandboxed
          ? "It runs without its sandbox, which needs socat and a bwrap that works here."
          : undefined,
    };
  },
};

/** bwrap may be installed and still be unable to make namespaces, as in most containers. */
async function hasSandbox({ env, run }: LaunchSite): Promise<boolean> {
  if (process.platform === "darwin") return true;
  const bwrap = findProgram("bwrap", env);
  if (!bwrap || !findProgram("socat", env)) return false;
  const probe = ["--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "/bin/sh", "-c", ":"];
  return (await run(bwrap, probe)).exitCode === 0;
}
