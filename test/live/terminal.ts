import xterm from "@xterm/headless";
import { execa } from "execa";
import { expect } from "vitest";
import { shellQuote } from "../../src/text/format.js";

/** Runs a command in a plain terminal, with no multiplexer. The emulator answers the program's queries, as a real one does. */
export function openTerminal(live, command, { env = live.env, cwd = live.project } = {}) {
  const terminal = new xterm.Terminal({ cols: 120, rows: 40, allowProposedApi: true });
  const line = `stty cols 120 rows 40; exec ${command.map(shellQuote).join(" ")}`;
  const options = { cwd, env: { ...env, TERM: "xterm-256color", SHELL: "/bin/sh" }, extendEnv: false, reject: false };
  const child = execa("/usr/bin/script", ["-qefc", line, "/dev/null"], { ...options, buffer: false });
  child.stdin.on("error", () => {});
  child.stdout.on("data", (data) => terminal.write(data));
  terminal.onData((data) => child.stdin.write(data));
  const screen = () => {
    const { active } = terminal.buffer;
    return Array.from({ length: 40 }, (_, row) => active.getLine(active.baseY + row).translateToString(true)).join(
      "\n",
    );
  };
  const close = () => child.kill("SIGKILL");
  live.onDispose(close);
  return {
    screen,
    close,
    press: (keys) => child.stdin.write(keys),
    async type(text) {
      child.stdin.write(`\x1b[200~${text}\x1b[201~`);
      await expect.poll(screen).toContain(text);
      child.stdin.write("\r");
    },
  };
}
