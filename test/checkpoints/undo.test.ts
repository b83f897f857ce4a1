import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { planUndo } from "../../src/checkpoints/undo.js";
import { sandbox } from "../helpers/test-sandbox.js";
import { filesUnder, project } from "./project.js";

const REPOSITORY = "git init -q; echo one > a.txt; git add -A; git commit -qm first";
const SUBMODULE = `git init -q ../lib; (cd ../lib; echo lib > lib.js; echo out > .gitignore; git add -A; git commit -qm first)
  git -c protocol.file.allow=always submodule -q add ../lib lib`;

test.each([
  ["changed, untracked and deleted files", `${REPOSITORY}; rm a.txt; echo new > b.txt`, "echo back > a.txt; rm b.txt"],
  [
    "a folder outside git",
    "mkdir -p a/b empty; echo x > a/b/c",
    "rm -r a empty; mkdir -p new/deep; echo y > new/deep/z",
  ],
  ["an empty folder that has gained a file", "mkdir logs", "echo x > logs/today"],
  [
    "modes",
    "mkdir -m 700 own; echo x > own/key; chmod 600 own/key; echo y > b; chmod 2750 b",
    "rm -r own; chmod 644 b",
  ],
  ["a read-only folder", "mkdir a; echo x > a/b; chmod 555 a", "chmod 755 a; echo y > a/b; chmod 555 a; chmod 755 a"],
  ["hard links", "echo x > a; ln a b", "echo y > a"],
  ["a file that became a folder", "echo '*.log' > .gitignore; echo x > a", "rm a; mkdir a; touch a/b a/c.log"],
  ["a folder that became a file", "mkdir a; echo x > a/b", "rm -r a; echo y > a"],
  ["a tracked file that is ignored", `${REPOSITORY}; echo '*.txt' > .gitignore`, "echo two > a.txt"],
  ["a file that has become ignored", `${REPOSITORY}; mkdir d; echo x > d/b`, "echo d > .gitignore; echo y > d/b"],
  ["a submodule's uncommitted work", `${REPOSITORY}; ${SUBMODULE}; echo work > lib/lib.js`, "echo lost > lib/lib.js"],
  ["a nested repository", `${REPOSITORY}; git init -q inner; echo x > inner/a`, "rm inner/a; touch inner/b"],
  ["a damaged repository", `${REPOSITORY}; echo junk > .git/index`, "rm a.txt"],
  ["a project under a stale index.lock", `${REPOSITORY}; touch .git/index.lock`, "rm a.txt"],
  ["the whole project", "mkdir a; echo x > a/b", 'rm -r "$PWD"'],
  [
    "odd names",
    String.raw`for n in '-x [1]*' ':(top)a' 'q"\\' 'in.x' 'file.644.y' 'é' '.GIT' 'git~1' "$(printf 'a\nb')" "$(printf 'c\377')"; do
      mkdir "./$n"; echo x > "./$n/$n"; done; ln -s nowhere .gitmodules`,
    "rm -r ./* .GIT .gitmodules",
  ],
])("an undo gives back %s, and can be undone", async (_, setup, damage) => {
  const { sh, save, undo, files, root } = project(setup);
  const before = files();
  const id = await save();
  sh(damage);
  const damaged = fs.existsSync(root) && files();
  expect(damaged).not.toEqual(before);
  const { saved_as, left } = await undo(id);
  expect([files(), left]).toEqual([before, []]);
  expect((await undo(id)).steps).toEqual([]);
  await undo(saved_as);
  expect(fs.existsSync(root) && files()).toEqual(damaged);
});

test("a named folder comes back whole, with its ignored files and its repository", async () => {
  const { sh, save, undo, files } = project(`echo vendor > .gitignore; mkdir vendor; cd vendor; ${REPOSITORY}`);
  const before = files();
  const id = await save(["vendor"]);
  sh("rm -rf vendor");
  await undo(id);
  expect(files()).toEqual(before);
});

test("naming the project does not bring its own repository into an undo", async () => {
  const { sh, save, undo } = project(REPOSITORY);
  const id = await save(["."]);
  sh("echo two > a.txt; git commit -qam second");
  await undo(id);
  expect(sh("git log --format=%s; cat a.txt")).toBe("second\nfirst\none\n");
});

test("what was ignored stays, also once the rule has gone, and what cannot come back is named", async () => {
  const { sh, save, undo, files } = project(`${REPOSITORY}; echo 'data*' > .gitignore; mkdir data; touch data/a data2`);
  const id = await save();
  sh("rm .gitignore data2; echo later > data/b");
  expect((await undo(id)).not_held).toEqual(["data2"]);
  expect(Object.keys(files()).sort()).toEqual(["/.gitignore", "/a.txt", "/data", "/data/a", "/data/b"]);
});

test("an ignored file that was made later stays, with its folder", async () => {
  const { sh, save, undo, files } = project("echo '*.log' > .gitignore");
  const id = await save();
  sh("mkdir run; touch run/a.log run/b.txt");
  await undo(id);
  expect(Object.keys(files()).sort()).toEqual(["/.gitignore", "/run", "/run/a.log"]);
});

test("a worktree inside the project is another agent's, and is left alone", async () => {
  const { sh, save, undo } = project(`${REPOSITORY}; git worktree add -q trees/fix`);
  const id = await save();
  sh("echo theirs > trees/fix/a.txt; git worktree add -q trees/later");
  expect((await undo(id)).steps).toEqual([]);
});

test("nothing is written through a link", async () => {
  const { sh, save, undo, files, box } = project(
    "mkdir ../other d; echo theirs > ../other/b; echo x > a; echo y > d/b",
  );
  const [before, other] = [files(), filesUnder(`${box.home}/other`)];
  const id = await save();
  sh("rm -r a d; ln -s ../other/b a; ln -s ../other d");
  await undo(id, "d/b");
  await undo(id);
  expect([files(), filesUnder(`${box.home}/other`)]).toEqual([before, other]);
});

test("an outside file whose folder has become a link is left", async () => {
  const { sh, save, undo, box } = project("mkdir ../notes ../other; echo mine > ../notes/a; echo theirs > ../other/a");
  const id = await save(["../notes/a"]);
  sh("rm -r ../notes; ln -s other ../notes");
  expect((await undo(id)).left).toEqual([`${box.home}/notes/a`]);
  expect(sh("cat ../other/a")).toBe("theirs\n");
});

test("without a project the named paths are saved: a link's target, and a file that is not there yet", async () => {
  const { sh, save, undo, files } = project("echo x > real; ln -s real link; echo y > other");
  const id = await save(["link", "new", "/dev/null", "/dev/stdout"], { root: undefined });
  sh("echo lost > link; touch new; echo kept > other");
  await undo(id);
  expect(files()).toEqual({ "/link": "link real", "/real": "644 x\n", "/other": "644 kept\n" });
});

test("a file that has grown too large to save is not replaced", async () => {
  const { sh, save, undo, root } = project("echo x > a; echo y > b");
  const id = await save();
  sh("echo z > b");
  fs.truncateSync(`${root}/a`, 2 ** 33);
  expect(await undo(id)).toMatchObject({ left: ["a"], steps: [{ path: "b", action: "restore" }] });
  expect(fs.statSync(`${root}/a`).size).toBe(2 ** 33);
});

test("a plan changes nothing, a path limits the undo, and an unknown path or id is an error", async () => {
  const { sh, save, undo, files, context } = project("echo x > a; echo y > b; echo z > ab");
  const id = await save();
  sh("echo 1 > a; echo 2 > ab; rm b; touch c");
  const damaged = files();
  const { steps } = await planUndo({ id }, context);
  expect(steps.map((step) => `${step.action} ${step.path}`)).toEqual([
    "restore a",
    "restore ab",
    "recreate b",
    "remove c",
  ]);
  await expect(undo(id, "typo")).rejects.toThrow("holds nothing at");
  await expect(undo("../x")).rejects.toThrow("no checkpoint");
  expect(files()).toEqual(damaged);
  await undo(id, "a");
  expect(files()).toEqual({ ...damaged, "/a": "644 x\n" });
});

const name = fc.array(fc.constantFrom("a", "b", "c d"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
const change = fc.record({
  name,
  kind: fc.constantFrom("write", "write", "folder", "link", "remove"),
  data: fc.uint8Array({ maxLength: 3 }),
  mode: fc.constantFrom(0o700, 0o755, 0o770),
  target: name,
});
const changes = fc.array(change, { maxLength: 8 });

function apply(root, list) {
  for (const { name, kind, data, mode, target } of list) {
    const file = path.join(root, name);
    name.split("/").reduce((folder, part) => {
      if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) fs.unlinkSync(folder);
      fs.mkdirSync(folder, { recursive: true });
      return path.join(folder, part);
    }, root);
    if (kind !== "write" || !fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) {
      fs.rmSync(file, { recursive: true, force: true });
    }
    if (kind === "write") fs.writeFileSync(file, data);
    if (kind === "folder") fs.mkdirSync(file);
    if (kind === "link") fs.symlinkSync(path.join(root, target), file);
    else if (kind !== "remove") fs.chmodSync(file, kind === "write" && data.length % 2 ? mode & 0o666 : mode);
  }
}

test("after any changes an undo gives back the same bytes, also when it is stopped at any step and run again", async () => {
  const box = sandbox();
  let count = 0;
  const property = fc.asyncProperty(changes, changes, changes, fc.nat(30), async (first, second, third, steps) => {
    const { root, save, undo, files, context } = project("", { box, name: `shop${count++}` });
    context.stateDir = `${root}-state`;
    apply(root, first);
    await save();
    apply(root, second);
    const [before, id] = [files(), await save()];
    apply(root, third);
    const { signal } = context;
    const stopping = new AbortController();
    let checks = 0;
    stopping.signal.throwIfAborted = () => {
      if (checks++ > steps) throw new Error("stopped");
    };
    context.signal = stopping.signal;
    await undo(id).catch((error) => expect(error.message).toContain("stopped"));
    context.signal = signal;
    await undo(id);
    expect(files()).toEqual(before);
  });
  await fc.assert(property, { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) });
});

test("an undo that is killed while it writes is finished by the next, and the state before it is still held", async () => {
  const { box, sh, root, save, undo, files } = project("for n in $(seq 1000 2500); do echo old > $n; done");
  const [before, id] = [files(), await save()];
  sh("for n in *; do echo new > $n; done");
  const damaged = files();
  const child = box.run(["undo", id, "--yes"]);
  const watcher = fs.watch(root, () => child.kill("SIGKILL"));
  expect((await child).signal).toBe("SIGKILL");
  watcher.close();
  const [killed] = JSON.parse((await box.run(["checkpoints", "--json"])).stdout).checkpoints;
  await undo(id);
  expect(files()).toEqual(before);
  await undo(killed.id);
  expect(files()).toEqual(damaged);
});
