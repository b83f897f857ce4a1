import { expect, test } from "vitest";
import { replayPane } from "../helpers/replay-pane.js";
import { screen } from "../helpers/screens.js";
import { sandbox } from "../helpers/test-sandbox.js";

async function team() {
  const box = sandbox();
  const scenes = {
    api: "gemini/working-tool-80x24",
    docs: "opencode/idle-draft-80x24",
    "api-tests": "codex/error-usage-limit-80x24",
    web: "claude/perm-bash-80x24",
  };
  for (const [session, scene] of Object.entries(scenes)) await replayPane(box, screen(scene), { session });
  return box;
}

test("what the model reads", async () => {
  const { tool } = await (await team()).connect();
  expect((await tool("scan_panes")).text.replace(/\d{4}-[\d-]+T[\d:.]+Z/, "TIME")).toMatchSnapshot("scan");
  expect((await tool("check_pane", { pane: "web" })).text.replace(/\d{4}-[\d-]+T[\d:.]+Z/, "TIME")).toMatchSnapshot(
    "dialog",
  );
  expect(
    (await tool("check_pane", { pane: "api-tests" })).text.replace(/\d{4}-[\d-]+T[\d:.]+Z/, "TIME"),
  ).toMatchSnapshot("limit");
  expect(
    (await tool("nudge_pane", { pane: "web", text: "go on" })).text.replace(/\d{4}-[\d-]+T[\d:.]+Z/, "TIME"),
  ).toMatchSnapshot("refusal");
});

test("filter, states and excluded sessions narrow what is seen", async () => {
  const box = await team();
  const scan = async (args) => (await box.call("scan_panes", args)).panes.map(({ location }) => location.split(":")[0]);
  expect(await scan({ filter: "^api" })).toEqual(["api-tests", "api"]);
  expect(await scan({ states: ["blocked", "idle"] })).toEqual(["web", "docs"]);
  for (const name of ["007", "prod.db"]) await box.tmux("new-session", "-d", "-s", name, "sleep", "600");
  box.writeConfig("exclude_sessions: [api*, web, 0, 007, prod.db]");
  expect(await scan()).toEqual(["docs"]);
  await expect(box.call("capture_pane", { pane: "web" })).rejects.toThrow("excluded");
  await expect(box.call("nudge_pane", { pane: "%0", text: "hello" })).rejects.toThrow("excluded");
});

test.each(["(", "^(a+)+$"])("the filter %s is a usage error", async (filter) => {
  const box = sandbox();
  await box.tmux("new-session", "-d", "-s", `${"a".repeat(60)}b`, "sleep", "600");
  expect(await box.run(["list", "--filter", filter])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("filter"),
  });
});

test("a capture has its history, keeps its end when cut, and masks a wrapped secret", async () => {
  const box = sandbox();
  const lines = Array.from({ length: 300 }, (_, line) => `line ${line} of the log`);
  const secret = `ghp_${"a1B2".repeat(9)}`;
  await box.tmux(
    "new-session",
    "-d",
    "-s",
    "log",
    "-x",
    "30",
    "-y",
    "10",
    `cat ${box.write("log", `${lines.join("\n")}\ntoken is ${secret}\nend`)}; sleep 600`,
  );
  await expect.poll(() => box.tmux("capture-pane", "-p")).toContain("end");
  const { text } = await box.call("capture_pane", { pane: "log", scrollback: 1000 });
  expect(text.split("\n").slice(0, 300)).toEqual(lines);
  expect(text).not.toContain("a1B2");
  const { stdout } = await box.run(["capture", "log", "--scrollback", "1000", "--max-chars", "1500"]);
  expect(stdout).toMatch(/\d+ earlier lines left out[\s\S]*line 299[\s\S]*end\n```$/);
});

test("explain reads what capture --snapshot wrote, also with a BOM, and names a file that is no snapshot", async () => {
  const box = await team();
  const { stdout } = await box.run(["capture", "web", "--snapshot"]);
  const files = [box.write("a.json", stdout), box.write("b.json", `\ufeff${stdout}\r\n`)];
  const { dialog } = await box.call("check_pane", { pane: "web" });
  const lines = (await box.run(["explain", ...files, "--json"])).stdout.split("\n");
  expect(lines.map((line) => JSON.parse(line).dialog)).toEqual([dialog, dialog]);
  for (const [content, words] of [
    ["hello", "is not JSON"],
    ['{"version":2}', "upgrade watchmate"],
  ]) {
    expect(await box.run(["explain", box.write("bad.json", content)])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(words),
    });
  }
});
