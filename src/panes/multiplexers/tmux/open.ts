import { randomUUID } from "node:crypto";
import type { Context } from "../../../core/context.js";
import type { Environment } from "../../../system/process.js";
import type { ProcessTable } from "../../../system/process-table.js";
import type { Pane } from "../multiplexer.js";
import { runTmux, serverFlags, targetOf, tmuxFailure } from "./client.js";

/** The session for the windows of a caller that is in no tmux pane. */
const OWN_SESSION = "watchmate";
const SIZE = ["-x", "160", "-y", "50"];

export interface NewWindow {
  name: string;
  cwd: string;
  /** The program, by its whole path, and its arguments. No shell reads them. */
  command: readonly string[];
  /** The window opens in this pane's session. */
  beside: Pane | undefined;
  /** For a server that has to be started, which passes it on to all its panes. */
  env: Environment;
}

/** Opens a window without taking the focus, and gives its pane's id. A program that fails leaves its last screen there. */
export async function openWindow(window: NewWindow, processes: ProcessTable, context: Context): Promise<string> {
  const { beside, env } = window;
  const server = beside ? ["-S", beside.address] : await serverFlags(context, processes);
  const tmux = (args: string[], input?: string): ReturnType<typeof runTmux> =>
    runTmux(server, args, context, input, { env });
  const found = await tmux([
    "display-message",
    "-p",
    "-t",
    beside ? targetOf(beside) : `=${OWN_SESSION}:`,
    "#{session_id}",
  ]);
  const session = /^\$\d+$/.exec(found.stdout.trim())?.[0];
  const name = `${window.name}-${randomUUID().slice(0, 4)}`;
  const create = session ? ["new-window", "-t", `${session}:`] : ["new-session", "-s", OWN_SESSION, ...SIZE];
  // tmux expands formats in the folder. It gives a lone argument to a shell, so `env` stands before the program.
  const open = [
    ...create,
    "-d",
    "-n",
    name,
    "-c",
    window.cwd.replaceAll("#", "##"),
    "-P",
    "-F",
    "#{pane_id}",
    "--",
    "env",
    "--",
    ...window.command,
  ];
  const keep = ["set-option", "-w", "-t", `${session ?? `=${OWN_SESSION}`}:=${name}`, "remain-on-exit", "failed"];
  // On the command line a long task would pass tmux's limit, and one that ends in ";" would end the command.
  const result = await tmux(
    ["start-server", ";", "source-file", "-"],
    [open, keep].map((words) => `${words.map(quote).join(" ")}\n`).join(""),
  );
  const id = /^%\d+$/m.exec(result.stdout)?.[0];
  if (!id) throw tmuxFailure(result);
  return beside ? beside.id.replace(/%\d+$/, id) : id;
}

/** Every byte but a letter or a digit goes as its octal escape, so nothing in a word means anything to tmux's parser. */
function quote(word: string): string {
  const bytes = [...Buffer.from(word)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[A-Za-z0-9]/.test(character) ? character : `\\${byte.toString(8).padStart(3, "0")}`;
  });
  return `"${bytes.join("")}"`;
}
