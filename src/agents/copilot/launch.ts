import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { parseJson } from "../../text/json.js";
import { type Launcher, lastSetting } from "../kit/launcher.js";
import { valueAt } from "../kit/tool-approvals.js";

// Copilot CLI 1.0.102 asks by default, but has no flag that overrides a looser setting or a resumed session's mode.
export const launcher: Launcher = {
  arguments: ({ prompt, session }) => [
    ...(session ? [`--resume=${session}`] : []),
    ...(prompt ? [`--interactive=${prompt}`] : []),
  ],
  folderVariables: ["COPILOT_HOME"],
  async asking({ env, home, folders, resumedLog, readSettings }) {
    const own = env.COPILOT_HOME || path.join(home, ".copilot");
    const settings = await readSettings([
      ...["config.json", "settings.json"].map((name) => path.join(own, name)),
      ...folders.flatMap((folder) =>
        ["settings.json", "settings.local.json"].map((name) => path.join(folder, ".github", "copilot", name)),
      ),
    ]);
    if (resumedLog && (await ranUnasked(resumedLog))) {
      return { asks: false, because: "this session ran with its approvals off, and a resume brings that back" };
    }
    if (!resumedLog && (lastSetting(settings, "defaultPermissionMode") ?? "manual") !== "manual") {
      return { asks: false, because: "its defaultPermissionMode is not manual" };
    }
    return { asks: true, env: { COPILOT_ALLOW_ALL: "false", COPILOT_ASSISTED_APPROVAL: "false" } };
  },
};

async function ranUnasked(log: string): Promise<boolean> {
  let isLoose = false;
  for await (const line of readline.createInterface({ input: fs.createReadStream(log) })) {
    const record = line.includes("session.permissions_changed") ? parseJson(line) : undefined;
    if (valueAt(record, "type") !== "session.permissions_changed") continue;
    const data = valueAt(record, "data");
    isLoose =
      valueAt(data, "allowAllPermissions") !== false || (valueAt(data, "allowAllPermissionMode") ?? "off") !== "off";
  }
  return isLoose;
}
