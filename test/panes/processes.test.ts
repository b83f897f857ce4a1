import { expect, test } from "vitest";
import { foregroundProcesses } from "../../src/panes/processes/foreground.js";
import { identify } from "../../src/panes/processes/identify.js";
import { readProcessTable, readPsTable } from "../../src/system/process-table.js";
import { screen } from "../helpers/screens.js";
import { sandbox } from "../helpers/test-sandbox.js";
import { verdictOf } from "../helpers/verdict.js";

const split = (lines) => lines.map((line) => line.split(" "));

test.each([
  [["node --max-old-space-size=4096 /usr/lib/node_modules/@google/gemini-cli/bundle/gemini.js"], "gemini"],
  [["node /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js"], "claude"],
  [["/home/dev/.local/share/claude/versions/2.1.358 --resume"], "claude"],
  [["npm exec @openai/codex@latest"], "codex"],
  [["node /usr/bin/npx -y opencode-ai"], "opencode"],
  [["python3 /usr/bin/asciinema rec x.cast", "node /usr/local/bin/codex"], "codex"],
  [["sh -c claude", "claude", "codex exec review"], "claude"],
  [["/usr/bin/python3 /home/dev/.local/bin/aider"], "aider"],
  [["goose session"], "goose"],
  [["/nix/store/abc-claude-code-2.1.358/bin/.claude-wrapped --resume"], "claude"],
  [["/Users/dev/Library/Application Support/fnm/node-versions/v22/installation/bin/node /opt/bin/gemini"], "gemini"],
  [["node /Users/dev/Library/Application Support/fnm/lib/node_modules/@openai/codex/bin/codex.js"], "codex"],
  [["q chat"], "q"],
])("%j is the agent %s", (lines, name) =>
  expect(identify(split(lines), "node")).toMatchObject({ name, role: "agent" }),
);

test.each([
  [["less claude"], "less", "other"],
  [["q -H select"], "q", "other"],
  [["node gemini.js"], "node", "other"],
  [["node server.js --name codex"], "node", "other"],
  [["nvim .", "claude"], "nvim", "editor"],
  [["bash deploy.sh"], "bash", "other"],
  [["asciinema rec x.cast"], "python3", "shell"],
  [[], "-zsh", "shell"],
])("%j under the name %s is no agent", (lines, command, role) =>
  expect(identify(split(lines), command).role).toBe(role),
);

test("a binary named only by its version is Claude Code when the title agrees", () => {
  expect(identify([["2.1.358"]], "2.1.358", "✳ Claude Code").name).toBe("claude");
  expect(identify([["2.1.358"]], "2.1.358", "box").role).toBe("other");
});

test("a headless run is told from the interface", () => {
  const headless = (argv) => identify([argv], "node").headless;
  expect(
    [
      ["claude", "-p", "hi"],
      ["node", "/bin/codex", "exec", "hi"],
      ["opencode", "run"],
    ].map(headless),
  ).toEqual([true, true, true]);
  expect(
    [
      ["claude", "explain mkdir -p please"],
      ["codex", "resume"],
    ].map(headless),
  ).toEqual([false, false]);
});

test("ps, as used on macOS, finds the same foreground job as this system's own source, and neither finds a background one", async () => {
  const box = sandbox();
  const pid = Number(await box.tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "bash", "--norc"));
  await box.tmux("send-keys", "sleep 500 & sleep 600", "Enter");
  const context = await box.context();
  for (const read of [readProcessTable, readPsTable]) {
    await expect
      .poll(async () => foregroundProcesses(await read(context), pid).map(({ argv }) => argv))
      .toEqual([["sleep", "600"]]);
  }
});

test.for([
  ["codex/idle-after-answer-80x24", "codex review the auth module", "idle"],
  ["claude/perm-bash-80x24", "claude update the README", "blocked"],
])("%s is read although ps gives its task as `%s`", async ([name, line, state]) => {
  expect(await verdictOf({ ...screen(name), processes: split([line]) })).toMatchObject({ state });
});
