import { spawn } from "node:child_process";
import fs from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../../core/context.js";
import type { Pane } from "../../panes/multiplexers/multiplexer.js";
import { makePrivateFolder, unlessMissing } from "../../system/files.js";
import { WatchmateError } from "../../text/errors.js";
import { recordingName, refuseUnrecordable } from "./record.js";

const START_MS = 15_000;
const POLL_MS = 25;

/**
 * Starts a recorder that outlives this process and ends with the pane, and returns its file once it is recording. It
 * begins with the pane's scrollback, so nothing that a new pane has printed so far is lost.
 */
export async function startRecorder(pane: Pane, context: Context): Promise<string> {
  refuseUnrecordable(pane, context);
  const file = path.join(context.stateDir, "recordings", recordingName(pane, context));
  await makePrivateFolder(path.dirname(file));
  const cli = path.join(createRequire(import.meta.url).resolve("watchmate/package.json"), "..", "dist", "cli.js");
  const places = ["--tmux-socket", pane.address, "--config", context.configFile, "--state-dir", context.stateDir];
  const args = [cli, "cast", "record", pane.id, "--history", "--output", file, "--json", ...places];
  const child = spawn(process.execPath, args, {
    env: context.env,
    cwd: "/",
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let said = "";
  let ended = false;
  child.stderr.on("data", (data) => {
    said += data;
  });
  const noteEnd = (): void => {
    ended = true;
  };
  child.once("error", noteEnd).once("close", noteEnd);
  try {
    for (const deadline = performance.now() + START_MS; performance.now() < deadline; ) {
      const hadEnded = ended;
      if ((await unlessMissing(fs.stat(file)))?.size) return file;
      if (hadEnded) break;
      await sleep(POLL_MS, undefined, { signal: context.signal });
    }
    throw new WatchmateError(
      "recorder",
      `The recorder for ${pane.id} did not start: ${said.trim() || "it gave no reason."}`,
      `Run watchmate cast record ${pane.id} in a terminal.`,
    );
  } catch (error) {
    child.kill();
    throw error;
  } finally {
    child.stderr.destroy();
    child.unref();
  }
}
