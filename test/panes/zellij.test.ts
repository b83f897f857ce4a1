import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { findProgram } from "../../src/system/programs.js";
import { replayPane } from "../helpers/replay-pane.js";
import { screen } from "../helpers/screens.js";
import { sandbox } from "../helpers/test-sandbox.js";

/** Speaks the commands of zellij 0.44 as its manual gives them, for the panes of a hidden tmux server. */
const STAND_IN = `#!/usr/bin/env node
const tmux = (args, input) => require("child_process").execFileSync("tmux", ["-u", "-S", process.env.HOME + "/tmux.sock", ...args], { input, encoding: "utf8" });
const [first, session, , action, flag, terminal, ...rest] = process.argv.slice(2);
const say = (text) => process.stdout.write(text);
if (first === "--version") say("zellij 0.44.0\\n");
else if (first === "list-sessions") say("my work [Created 1h ago] \\nold [Created 2h ago] (EXITED - attach to resurrect)\\nhung [Created 3h ago] \\n");
else if (session !== "my work" || require("fs").existsSync(process.env.HOME + "/hung")) process.exit(1);
else if (action === "list-panes") {
  const rows = tmux(["list-panes", "-a", "-F", "#{pane_id} #{pane_dead}"]).trim().split("\\n").map((row) => row.slice(1).split(" "));
  const panes = rows.map(([id, dead]) => ({ id: +id, is_plugin: false, title: "", exited: dead === "1", ...(id === "0" ? { terminal_command: "claude", pane_command: "node /opt/mcp/server.js" } : { pane_command: "node /usr/bin/claude" }), pane_cwd: "/shop" }));
  say(JSON.stringify([{ id: 0, is_plugin: true, title: "tab-bar" }, ...panes]));
} else if (flag !== "--pane-id") process.exit(2);
else {
  const target = ["-t", terminal.replace("terminal_", "%")];
  if (action === "dump-screen") say(tmux(["capture-pane", "-p", ...(rest.includes("--ansi") ? ["-e"] : []), ...target]));
  else if (action === "write") tmux(["send-keys", ...target, "-H", ...rest.map((byte) => Number(byte).toString(16))]);
  else if (action === "paste" && rest[0] === "--") tmux(["load-buffer", "-", ";", "paste-buffer", "-p", "-r", ...target], rest[1]);
  else if (action !== "scroll-to-bottom") process.exit(2);
}`;

test("0.44, against a stand-in: any pane gets tmux's verdict and can be nudged", async () => {
  const box = sandbox();
  fs.chmodSync(box.write("bin/zellij", STAND_IN), 0o755);
  const dialog = await replayPane(box, screen("claude/perm-bash-80x24"), {
    next: [{ on: "4", snapshot: screen("claude/idle-after-answer-80x24") }],
  });
  const idle = await replayPane(box, screen("claude/idle-after-answer-80x24"));
  const viaTmux = await box.call("check_pane", { pane: dialog.pane });
  const call = (tool, args, env) =>
    box.call(tool, args, { env: { WATCHMATE_TMUX_SOCKET: path.join(box.home, "none"), ...env } });

  const { panes } = await call("scan_panes", {}, { ZELLIJ_SESSION_NAME: "my work", ZELLIJ_PANE_ID: "1" });
  expect(panes).toMatchObject([
    { pane: "zellij:my work:0", agent: "claude", state: "blocked", dialog: viaTmux.dialog },
    { pane: "zellij:hung", state: "unknown" },
    { pane: "zellij:my work:1", state: "idle", own: true },
  ]);
  await expect(call("nudge_pane", { pane: "my work:0", text: "hello" })).rejects.toThrow("Refused");
  expect((await call("nudge_pane", { pane: "my work:0", option: "deny", dialog_id: viaTmux.dialog.id })).outcome).toBe(
    "answered",
  );
  expect(dialog.received()).toBe("4");
  await call("nudge_pane", { pane: "my work:1", keys: "Down C-c" });
  await call("nudge_pane", { pane: "my work:1", text: "-R é\nthen stop;" });
  expect(idle.received()).toBe("\x1b[B\x03\x1b[200~-R é\nthen stop;\x1b[201~\r");
});

test("a session that stops answering after the key does not confirm the answer", async () => {
  const box = sandbox();
  const hangsOnKey = `${STAND_IN}\nif (action === "write") require("fs").writeFileSync(process.env.HOME + "/hung", "");`;
  fs.chmodSync(box.write("bin/zellij", hangsOnKey), 0o755);
  await replayPane(box, screen("claude/perm-bash-80x24"));
  const call = (tool, args) =>
    box.call(tool, { pane: "my work:0", ...args }, { env: { WATCHMATE_TMUX_SOCKET: path.join(box.home, "none") } });
  const { dialog } = await call("check_pane");
  expect(await call("nudge_pane", { option: "deny", dialog_id: dialog.id })).toMatchObject({
    outcome: "unconfirmed",
    verdict: { state: "unknown" },
  });
});

const installed = findProgram("zellij", process.env);
const real = installed && (await execa(installed, ["--version"])).stdout.includes(" 0.43.") ? installed : undefined;

describe.runIf(real || process.env.WATCHMATE_TEST_EVERYTHING)("0.43, for real", () => {
  /** A session whose first pane, the one in focus, runs `command`, beside a pane with cat. A client is attached in tmux. */
  async function start(command) {
    const box = sandbox();
    fs.symlinkSync(real, path.join(box.bin, "zellij"));
    fs.symlinkSync(fs.realpathSync(path.join(box.bin, "cat")), path.join(box.bin, "claude"));
    box.write(
      ".config/zellij/config.kdl",
      "show_startup_tips false\nshow_release_notes false\nsession_serialization false\n",
    );
    const script = box.write("first.sh", command);
    const layout = box.write(
      "layout.kdl",
      `layout { pane split_direction="vertical" { pane command="sh" focus=true { args "${script}"; }; pane command="cat"; }; }`,
    );
    const env = { ...box.env, TMPDIR: box.home };
    const zellij = (...args) => execa(real, args, { env, extendEnv: false, reject: false, stdin: "ignore" });
    box.onDispose(() => zellij("kill-session", "work"));
    const client = await box.tmux(
      "new-session",
      "-d",
      "-x",
      "164",
      "-y",
      "26",
      "-P",
      "-F",
      "#{pane_id}",
      "env",
      `TMPDIR=${box.home}`,
      "zellij",
      "-s",
      "work",
      "-n",
      layout,
    );
    const call = (tool, args) =>
      box.call(tool, args, { env: { TMPDIR: box.home, WATCHMATE_TMUX_SOCKET: path.join(box.home, "none") } });
    await expect
      .poll(async () => (await call("list_panes", {})).panes.map(({ obstacle }) => obstacle))
      .toEqual([undefined, "unreadable"]);
    return { box, call, zellij, client };
  }

  test("the pane in focus is read and answered, and the others are refused with the version needed", async () => {
    const { box, call, zellij, client } = await start(
      'stty raw -echo; until [ -f "$HOME/screen" ]; do sleep 0.1; done; cat "$HOME/screen"; exec claude > "$HOME/keys"',
    );
    box.write("screen", screen("claude/perm-bash-80x24").screen.trimEnd().replaceAll("\n", "\r\n"));
    await expect
      .poll(() => call("check_pane", { pane: "work:0" }))
      .toMatchObject({ agent: "claude", state: "blocked", dialog: { subject: "npm install --save-dev vitest" } });
    const { dialog } = await call("check_pane", { pane: "work:0" });
    await call("nudge_pane", { pane: "work:0", option: "No", dialog_id: dialog.id });
    expect(fs.readFileSync(path.join(box.home, "keys"), "utf8")).toBe("4");

    box.writeConfig("policy: { shells: true }");
    const refused = (pane) =>
      expect(call("nudge_pane", { pane, keys: "Escape", allow_shell: true })).rejects.toThrow("zellij 0.44 or later");
    await refused("work:1");
    await zellij("-s", "work", "action", "focus-next-pane");
    await refused("work:0");
    await box.tmux("kill-pane", "-t", client);
    await expect.poll(async () => (await call("check_pane", { pane: "work:1" })).state).toBe("unknown");
    await refused("work:1");
  });

  test("a dialog that a person has scrolled back to is not answered", async () => {
    const { box, call, zellij } = await start(
      'stty raw -echo; until [ -f "$HOME/screen" ]; do sleep 0.1; done; cat "$HOME/screen"; exec claude > "$HOME/keys"',
    );
    const dialogRows = screen("claude/perm-bash-80x24").screen.trimEnd().split("\n");
    box.write("screen", [...dialogRows, ...Array(60).fill(""), "Something else now"].join("\r\n"));
    await expect.poll(async () => (await call("capture_pane", { pane: "work:0" })).text).toContain("Something else");
    await zellij("-s", "work", "action", "scroll-to-top");
    await expect.poll(() => call("check_pane", { pane: "work:0" })).toMatchObject({ state: "blocked" });
    const { dialog } = await call("check_pane", { pane: "work:0" });
    await expect(call("nudge_pane", { pane: "work:0", option: "No", dialog_id: dialog.id })).rejects.toThrow("Refused");
    expect(fs.readFileSync(path.join(box.home, "keys"), "utf8")).toBe("");
  });

  test("a shell gets the exact line", async () => {
    const { box, call } = await start("exec bash --norc");
    await expect.poll(async () => (await call("capture_pane", { pane: "work:0" })).text).toMatch(/[$#]$/);
    box.writeConfig("policy: { shells: true }");
    const secret = `echo ghp_${"a1B2".repeat(9)}`;
    await expect(call("nudge_pane", { pane: "work:0", text: secret, allow_shell: true })).rejects.toThrow(
      "command line",
    );
    await call("nudge_pane", { pane: "work:0", text: `echo 'é -x' > ${box.home}/typed;`, allow_shell: true });
    await expect.poll(() => fs.readFileSync(path.join(box.home, "typed"), "utf8")).toBe("é -x\n");
  });
});
