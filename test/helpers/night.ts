import fs from "node:fs";
import path from "node:path";
import { replayPane } from "./replay-pane.js";
import { cli, createSandbox } from "./sandbox.js";
import { screen } from "./screens.js";

export const [IDLE, WORKING] = ["claude/idle-after-answer-80x24", "claude/working-thinking-80x24"].map((name) =>
  screen(name),
);
const RULE = "─".repeat(80);
export const rowsOf = (...rows) => ({ ...IDLE, cursor: { x: 0, y: 0 }, screen: rows.join("\n") });
export const asks = (command, ...above) =>
  rowsOf(
    ...above,
    RULE,
    " Bash command",
    "╌".repeat(80),
    ` ${command}`,
    "╌".repeat(80),
    " Do you want to proceed?",
    " ❯ 1. Yes",
    "   2. No",
    "",
    " esc to cancel",
  );
export const limited = (words, draft = "") =>
  rowsOf(
    "❯ go",
    `  ⎿  You've hit your session limit · resets ${words}`,
    "",
    RULE,
    `❯\u00a0${draft}`,
    RULE,
    "  ? for shortcuts",
  );

/** A project with panes in it, and a command that notes what the owner is told. */
export function night({ onTestFinished }, config = "") {
  const box = createSandbox();
  onTestFinished(box.dispose);
  const notices = path.join(box.home, "notices");
  const configure = (more) => box.writeConfig(`notify:\n  run: [sh, -c, 'printf "%s\\n" "$0" >> ${notices}']\n${more}`);
  configure(config);
  fs.mkdirSync(path.join(box.home, "shop"));
  return {
    box,
    configure,
    told: () => (fs.existsSync(notices) ? fs.readFileSync(notices, "utf8").trim().split("\n") : []),
    pane: (first, ...steps) =>
      replayPane(box, first, {
        cwd: path.join(box.home, "shop"),
        next: steps.map(([on, snapshot]) => ({ on, snapshot })),
      }),
    inbox: async () => JSON.parse((await box.run(["inbox", "--json"])).stdout).items,
    /** Runs a command in a terminal of the owner's, and gives what that shows and a way to type there. */
    async atDesk(...args) {
      const line = ["sh", "-c", '"$@"; echo "status $?"; sleep 60', "sh", "node", cli, ...args];
      const desk = await box.tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "160", ...line);
      const shown = () => box.tmux("capture-pane", "-p", "-t", desk);
      return { pane: desk, shown, type: (text) => box.tmux("send-keys", "-t", desk, text, "Enter") };
    },
    start(...flags) {
      const child = box.run(["supervise", ...flags]);
      let printed = "";
      child.stdout.on("data", (data) => (printed += data));
      child.stderr.on("data", (data) => (printed += data));
      box.onDispose(() => child.kill() && child);
      return { printed: () => printed, child };
    },
  };
}
