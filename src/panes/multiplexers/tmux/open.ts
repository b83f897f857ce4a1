import { randomUUID } from "node:crypto";
import type { Context } from "../../../core/context.js";
import type { Environment } from "../../../system/process.js";
import type { ProcessTable } from "../../../system/process-table.js";
import type { Pane } from "../multiplexer.js";
import { isServerAbsent, runTmux, serverFlags, targetOf, tmuxFailure } from "./client.js";

/** The session for the windows of a caller that is in no tmux pane. */
const OWN_SESSION = "watchmate";
const SIZE = ["-x", "160", "-y", "50"];

/** tmux starts in the home folder when it cannot enter the one given, so the window enters it itself. The arguments are never read as code. */
const ENTER_AND_RUN = ["/bin/sh", "-c", 'cd -P -- "$1" && shift && exec "$@"', "sh"];

/** Where a new window would open. */
export interface WindowSeat {
  beside: Pane | undefined;
  server: string[];
  /** Absent when it has to be made. */
  session: string | undefined;
  /** For a server that has to be started, which passes it on to all its panes. */
  serverEnv: Environment;
}

export interface NewWindow {
  name: string;
  cwd: string;
  /** The program, by its whole path, and its arguments. */
  command: readonly string[];
  /** What to change in the environment that the window inherits. Undefined removes a variable. */
  changes: Environment;
}

/** The session of the pane `beside`, or else watchmate's own on the first watched server. */
export async function findSeat(
  beside: Pane | undefined,
  serverEnv: Environment,
  processes: ProcessTable,
  context: Context,
): Promise<WindowSeat> {
  const server = beside ? ["-S", beside.address] : await serverFlags(context, processes);
  const target = beside ? targetOf(beside) : `=${OWN_SESSION}:`;
  const found = await runTmux(server, ["display-message", "-p", "-t", target, "#{session_id}"], context);
  return { beside, server, session: /^\$\d+$/.exec(found.stdout.trim())?.[0], serverEnv };
}

/** The environment that a window would get from the server and the session. */
export async function inheritedEnvironment(
  { server, session, serverEnv }: WindowSeat,
  context: Context,
): Promise<Environment> {
  const ofSession = session ? [";", "show-environment", "-s", "-t", session] : [];
  const shown = await runTmux(server, ["show-environment", "-s", "-g", ...ofSession], context);
  if (isServerAbsent(shown)) return serverEnv;
  if (shown.exitCode !== 0) throw tmuxFailure(shown);
  const lines = shown.stdout.matchAll(/^(?:unset (\S+);|([^=\s]+)="((?:[^"\\]|\\.)*)"; export)/gms);
  return Object.fromEntries(
    [...lines].map(([, unset, name, value]) => [unset ?? name, value?.replace(/\\(.)/gs, "$1")]),
  );
}

/** Opens a window without taking the focus, and gives its pane's id. A program that fails leaves its last screen there. */
export async function openWindow(window: NewWindow, seat: WindowSeat, context: Context): Promise<string> {
  const { beside, server, session, serverEnv } = seat;
  const name = `${window.name}-${randomUUID().slice(0, 4)}`;
  const create = session ? ["new-window", "-t", `${session}:`] : ["new-session", "-s", OWN_SESSION, ...SIZE];
  const changes = Object.entries(window.changes);
  const env = [
    "env",
    ...changes.flatMap(([variable, value]) => (value === undefined ? ["-u", variable] : [])),
    ...changes.flatMap(([variable, value]) => (value === undefined ? [] : `${variable}=${value}`)),
  ];
  // tmux expands formats in the folder.
  const options = ["-d", "-n", name, "-c", window.cwd.replaceAll("#", "##"), "-P", "-F", "#{pane_id}"];
  const open = [...create, ...options, "--", ...env, ...ENTER_AND_RUN, window.cwd, ...window.command];
  const keep = ["set-option", "-w", "-t", `${session ?? `=${OWN_SESSION}`}:=${name}`, "remain-on-exit", "failed"];
  // On the command line a long task would pass tmux's limit, and one that ends in ";" would end the command.
  const script = [open, keep].map((words) => `${words.map(quote).join(" ")}\n`).join("");
  const result = await runTmux(server, ["start-server", ";", "source-file", "-"], context, script, { env: serverEnv });
  const id = /^%\d+$/m.exec(result.stdout)?.[0];
  if (!id) throw tmuxFailure(result);
  return beside ? beside.id.replace(/%\d+$/, id) : id;
}

/** Closes a pane, which hangs up on its program. One that has already gone is no fault. */
export async function closePane(pane: Pane, context: Context): Promise<void> {
  const result = await runTmux(["-S", pane.address], ["kill-pane", "-t", targetOf(pane)], context);
  if (result.exitCode !== 0 && !isServerAbsent(result) && !/can't find/.test(result.stderr)) throw tmuxFailure(result);
}

/** Every byte but a letter or a digit goes as its octal escape, so nothing in a word means anything to tmux's parser. */
function quote(word: string): string {
  const bytes = [...Buffer.from(word)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[A-Za-z0-9]/.test(character) ? character : `\\${byte.toString(8).padStart(3, "0")}`;
  });
  return `"${bytes.join("")}"`;
}
