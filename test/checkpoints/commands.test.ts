import { expect, test } from "vitest";
import { diffSince } from "../../src/checkpoints/diff.js";
import { cli } from "../helpers/sandbox.js";
import { project } from "./project.js";

test("a diff counts lines, names outside files in full, and is a patch that git applies", async () => {
  const { box, sh, save, context, files } = project("seq 3 > a; echo x > b; echo k > mode; echo out > ../notes");
  const [before, inside, id] = [files(), await save(), await save(["../notes"])];
  sh("seq 2 5 > a; rm b; echo new > 'c d'; echo more >> ../notes");
  box.write("change.patch", (await box.run(["diff", inside], { stripFinalNewline: false })).stdout);
  sh("printf '\\0' > binary; chmod 600 mode");
  const diff = await diffSince({ id }, context);
  expect(diff.files).toEqual([
    { path: "a", change: "modified", added: 2, removed: 1 },
    { path: "b", change: "removed", added: 0, removed: 1 },
    { path: "binary", change: "added" },
    { path: "c d", change: "added", added: 1, removed: 0 },
    { path: "mode", change: "modified", mode: { from: "644", to: "600" } },
    { path: `${box.home}/notes`, change: "modified", added: 1, removed: 0 },
  ]);
  expect(diff.patch).toContain(`+++ ${box.home}/notes\n`);
  expect(await diffSince({ id, maxPatchBytes: 25 }, context)).toMatchObject({
    patch: "diff --git a/a b/a\n",
    truncated: true,
  });
  sh("rm binary; chmod 644 mode; git apply -R ../change.patch");
  expect(files()).toEqual(before);
});

test("no secret and no control character reaches the terminal", async () => {
  const { box, save } = project();
  const token = `ghp_${"a1B2".repeat(9)}`;
  const id = await save([], { label: `echo ${token} \x1b[2J` });
  box.write("shop/.env", "PLAIN=unremarkable\n");
  box.write("shop/app.js", `const key = "${token}";\n\x1b]0;title\x07shown\n`);
  box.write("shop/bad\x1b[2J\nname", "");
  for (const args of [["diff", id], ["diff", id, "--json"], ["checkpoints"], ["undo", id]]) {
    const { all } = await box.run(args, { all: true });
    expect(all).toMatch(/app\.js|echo/);
    for (const hidden of [token, "unremarkable", "\x1b", "\x07"]) expect(all).not.toContain(hidden);
  }
  expect((await box.run(["diff", id])).stderr).toContain(".env was added");
});

test("with no terminal and no --yes, undo shows the plan and changes nothing", async () => {
  const { box, sh, save, root } = project("echo x > a; echo y > b");
  const id = await save();
  sh("rm a b");
  const refused = await box.run(["undo", id], { input: "yes\n" });
  expect(refused).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("recreate a"),
    stderr: expect.stringContaining("--yes"),
  });
  expect(sh("ls")).toBe("");
  expect((await box.run(["undo", id, "a", "--cwd", root, "--yes"])).stdout).toMatch(
    /take this back: watchmate undo \w+$/,
  );
  expect(sh("ls")).toBe("a\n");
});

test("at a terminal, undo asks", async () => {
  const { box, sh, save } = project("echo x > a");
  const id = await save();
  sh("rm a");
  await box.tmux("new-session", "-d", "-x", "200", `node ${cli} undo ${id}; node ${cli} undo ${id}; sleep 60`);
  const screen = () => box.tmux("capture-pane", "-p");
  await expect.poll(screen).toContain("Type yes");
  await box.tmux("send-keys", "no", "Enter");
  await expect.poll(screen).toMatch(/Nothing was changed.*Type yes/s);
  expect(sh("ls")).toBe("");
  await box.tmux("send-keys", "yes", "Enter");
  await expect.poll(() => sh("ls")).toBe("a\n");
});
