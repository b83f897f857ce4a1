import fs from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { paneContext } from "../../src/channels/context.js";
import { resolvePane, survey } from "../../src/panes/find.js";
import { startRecorder } from "../../src/workflows/record/detached.js";
import { cli } from "../helpers/sandbox.js";
import { sandbox } from "../helpers/test-sandbox.js";

async function recording(box, pane) {
  const path = `${box.home}/run.cast`;
  const args = [cli, "cast", "record", pane, "--output", path, "--json"];
  const recorder = execa(process.execPath, args, { env: box.env, extendEnv: false, reject: false, detached: true });
  box.onDispose(() => recorder.kill("SIGKILL"));
  const written = () => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "");
  await expect.poll(written).toContain('"o"');
  const screen = async () => (await box.call("read_cast", { path, screen_at: 999 })).screen.text;
  return { path, recorder, written, screen };
}

const shell = (box, name = "work") =>
  box.tmux("new-session", "-d", "-s", name, "-x", "60", "-y", "12", "-P", "-F", "#{pane_id}", "env", "PS1=$ ", "sh");
const shown = (box, pane) => box.tmux("capture-pane", "-p", "-t", pane);

test("a recording starts from the present screen, follows a resize, and leaves the pane and its pipe alone", async () => {
  const box = sandbox();
  const pane = await shell(box);
  await box.tmux("pipe-pane", "-t", pane, `cat > ${box.home}/piped`);
  await box.tmux("send-keys", "-t", pane, "echo be''fore", "Enter");
  await expect.poll(() => shown(box, pane)).toContain("before");
  const { recorder, written, screen } = await recording(box, pane);
  expect(await box.tmux("display", "-p", "-t", pane, "#{pane_width}x#{pane_height}")).toBe("60x12");
  await box.tmux("resize-window", "-t", pane, "-x", "70", "-y", "14");
  await box.tmux("send-keys", "-t", pane, String.raw`printf 'z\303'; sleep 0.1; printf '\263lw \\ %%end\n'`, "Enter");
  await expect.poll(screen).toContain("zólw \\ %end\n$");
  expect(await screen()).toBe((await shown(box, pane)).trimEnd());
  expect(written()).toMatch(/^\{"version":2,"width":60,"height":12.*"r","70x14"/s);
  expect(fs.readFileSync(`${box.home}/piped`, "utf8")).toContain("zólw");
  recorder.kill("SIGINT");
  expect(await recorder).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("run.cast") });
  expect(await box.tmux("list-clients")).toBe("");
});

test("a border that is on the screen when a recording starts stays a border", async () => {
  const box = sandbox();
  const pane = await shell(box);
  await box.tmux("send-keys", "-t", pane, String.raw`printf '\033(0lqk\nmqj\033(B\nqui''ck\n'`, "Enter");
  await expect.poll(() => shown(box, pane)).toContain("quick");
  const { recorder, screen } = await recording(box, pane);
  await expect.poll(screen).toContain("┌─┐\n└─┘\nquick");
  recorder.kill("SIGINT");
  await recorder;
});

test("it follows a pane into another session, and ends with the pane", async () => {
  const box = sandbox();
  await shell(box, "other");
  await shell(box);
  const pane = await box.tmux("split-window", "-t", "work", "-P", "-F", "#{pane_id}", "sh");
  const { recorder, screen } = await recording(box, pane);
  await box.tmux("join-pane", "-s", pane, "-t", "other:");
  await box.tmux("send-keys", "-t", pane, "echo mo''ved", "Enter");
  await expect.poll(screen).toContain("moved");
  await box.tmux("kill-pane", "-t", pane);
  expect((await recorder).exitCode).toBe(0);
});

test("a kill leaves a readable file and no client, and a file is never overwritten", async () => {
  const box = sandbox();
  const pane = await shell(box);
  await box.tmux("send-keys", "-t", pane, String.raw`printf '\033[?1049h\033[5;9Hfu''ll'; cat`, "Enter");
  await expect.poll(() => shown(box, pane)).toContain("full");
  const { path, recorder, screen } = await recording(box, pane);
  recorder.kill("SIGKILL");
  await expect.poll(() => box.tmux("list-clients")).toBe("");
  expect(await screen()).toBe("\n\n\n\n        full");
  expect((await box.run(["cast", "record", pane, "--output", path])).stderr).toContain("left alone");
});

test.each([
  ["SIGKILL", "it", 1],
  ["SIGKILL", "its process group", -1],
  ["SIGINT", "its process group", -1],
  ["SIGHUP", "its process group", -1],
])("with output on its way to the recorder, %s to %s leaves no client", async (signal, _, sign) => {
  const box = sandbox();
  const pane = await shell(box);
  const { recorder } = await recording(box, pane);
  recorder.kill("SIGSTOP");
  await box.tmux("send-keys", "-t", pane, "while :; do echo y; done", "Enter");
  await expect.poll(() => shown(box, pane)).toContain("y\ny\ny");
  process.kill(sign * recorder.pid, signal);
  recorder.kill("SIGCONT");
  await recorder;
  await expect.poll(() => box.tmux("list-clients")).toBe("");
});

test("a detached recorder also has what the pane printed before it was started", async () => {
  const box = sandbox();
  const id = await box.tmux(
    "new-session",
    "-d",
    "-y",
    "5",
    "-P",
    "-F",
    "#{pane_id}",
    "n=0; while [ $n -lt 30 ]; do n=$((n + 1)); echo $n; done; read line; echo $line; sleep 0.2",
  );
  await expect.poll(() => shown(box, id)).toContain("30");
  const context = paneContext(await box.context());
  const path = await startRecorder(resolvePane(id, await survey(context)), context);
  await box.tmux("send-keys", "-t", id, "last", "Enter");
  const texts = async () => (await box.call("read_cast", { path })).lines.map(({ text }) => text);
  await expect.poll(texts).toEqual([...Array.from({ length: 30 }, (_, at) => String(at + 1)), "last", "last"]);
});
