import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { RETENTION } from "../../src/checkpoints/limits.js";
import { listCheckpoints } from "../../src/checkpoints/list.js";
import { prune } from "../../src/checkpoints/prune.js";
import { storeOf } from "../../src/checkpoints/store.js";
import { readTree } from "../../src/checkpoints/tree.js";
import { filesUnder, project } from "./project.js";

const DAY_MS = 86_400_000;
const ids = async (context, filter = {}) => (await listCheckpoints(filter, context)).map(({ id }) => id);

test("no hook, filter, conversion or GIT_ variable takes effect, and the user's repository is not written", async () => {
  const { box, root, sh, save, undo, files, context } = project(String.raw`
    git init -q; printf 'a\r\n$Id$\r\n' > a.txt; git add -A; git commit -qm first
    echo '* text eol=lf ident filter=spy diff=spy' > .gitattributes
    printf '#!/bin/sh\ntouch "%s/ran"\n' "$HOME" > ../spy; chmod +x ../spy
    for scope in --global --local; do
      for key in filter.spy.clean filter.spy.smudge core.fsmonitor diff.external; do git config $scope $key "$HOME/spy"; done
      git config $scope core.autocrlf true
    done`);
  Object.assign(context.env, {
    GIT_DIR: `${root}/.git`,
    GIT_INDEX_FILE: `${root}/.git/index`,
    GIT_OBJECT_DIRECTORY: `${root}/.git/objects`,
    GIT_TRACE: `${box.home}/ran`,
  });
  const [before, repository, id] = [files(), filesUnder(`${root}/.git`), await save()];
  sh("echo b > a.txt");
  await undo(id);
  expect([files(), filesUnder(`${root}/.git`)]).toEqual([before, repository]);
  expect(fs.existsSync(`${box.home}/ran`)).toBe(false);
  expect(fs.statSync(storeOf(root, context).gitDir).mode & 0o077).toBe(0);
});

test("an edit that keeps the size and the time of a file is seen, and no change gives the same checkpoint", async () => {
  const { sh, save, undo } = project("echo 1 > a; touch -t 202001010000 a");
  const first = await save();
  expect(await save()).toBe(first);
  sh("echo 2 > a; touch -t 202001010000 a");
  const second = await save();
  expect(await save([], { session: "other" })).not.toBe(second);
  sh("echo 3 > a");
  await undo(second);
  expect(sh("cat a")).toBe("2\n");
});

test("a cache that a crash has cut short does no harm", async () => {
  const { root, sh, save, undo, files, context } = project("echo 1 > a; echo 2 > b");
  await save();
  const cache = `${storeOf(root, context).gitDir}/newest-1.cache`;
  fs.truncateSync(cache, fs.statSync(cache).size - 1);
  sh("rm b");
  const [before, id] = [files(), await save()];
  sh("rm a");
  await undo(id);
  expect(files()).toEqual(before);
});

test("a huge file is left out and named, but as a target it is refused", async () => {
  const { root, save, context } = project("mkdir data; touch data/huge; mkfifo pipe");
  fs.truncateSync(`${root}/data/huge`, 2 ** 33);
  await save();
  expect((await listCheckpoints({}, context))[0].too_large).toEqual([`${root}/data/huge`]);
  await expect(save(["data"])).rejects.toMatchObject({ code: "too_large", message: expect.stringContaining("100 MB") });
  for (const name of "abcdef") {
    fs.writeFileSync(`${root}/${name}`, "");
    fs.truncateSync(`${root}/${name}`, 90 * 2 ** 20);
  }
  await expect(save([..."abcdef"])).rejects.toThrow("500 MB");
});

test("a missing git and a state folder that cannot be made are errors that say so", async () => {
  const { save, context, root } = project("touch a");
  context.env.PATH = root;
  await expect(save()).rejects.toMatchObject({ code: "no_git" });
  context.stateDir = `${root}/a/state`;
  await expect(save()).rejects.toMatchObject({ name: "WatchmateError", code: "file" });
});

test("a state folder inside the project is not saved into itself", async () => {
  const { save, context, root } = project("mkdir state");
  context.stateDir = `${root}/state`;
  expect(await save()).toBe(await save());
});

test("processes that save at once, or are killed while saving, leave only whole checkpoints", async () => {
  const { box, root, sh, save, undo, files, context } = project("for n in $(seq 300); do echo $n > $n; done");
  const { buildSync } = await import("esbuild");
  const outfile = `${box.home}/save.cjs`;
  buildSync({ entryPoints: ["src/checkpoints/save.ts"], bundle: true, platform: "node", outfile, logLevel: "silent" });
  const script = `require(process.argv[1]).saveCheckpoint({ root: process.argv[2], paths: [], label: "", session: String(process.pid) },
    { stateDir: process.env.WATCHMATE_STATE_DIR, env: process.env, signal: new AbortController().signal, now: Date.now })`;
  const start = () => execa(process.execPath, ["-e", script, outfile, root], { env: box.env, reject: false });
  const objects = `${storeOf(root, context).gitDir}/objects`;
  fs.mkdirSync(objects, { recursive: true });
  const killed = start();
  const watcher = fs.watch(objects, () => killed.kill("SIGKILL"));
  await killed;
  watcher.close();
  const before = files();
  expect((await Promise.all([1, 2, 3, 4].map(start))).map(({ stderr }) => stderr)).toEqual(["", "", "", ""]);
  await save();
  const all = await ids(context);
  expect(all.length).toBeGreaterThanOrEqual(5);
  for (const id of all) {
    sh("rm 1 300");
    await undo(id);
    expect(files()).toEqual(before);
  }
});

test("the list is narrowed by folder, agent, session and time", async () => {
  const shop = project("mkdir src");
  const blog = project("", { box: shop.box, name: "blog" });
  const { context } = shop;
  const first = await shop.save([], { agent: "one", session: "s1" });
  context.now = () => Date.now() + 60_000;
  const second = await shop.save([], { agent: "two", session: "s2" });
  const other = await blog.save();
  expect(await ids(context, { cwd: `${shop.root}/src` })).toEqual([second, first]);
  expect(await ids(context, { cwd: shop.box.home })).toEqual([second, other, first]);
  expect(await ids(context, { agent: "one" })).toEqual([first]);
  expect(await ids(context, { session: "s2" })).toEqual([second]);
  expect(await ids(context, { sinceMs: Date.now() + 30_000 })).toEqual([second]);
});

test("old checkpoints go with their content, as do unused projects, and the rest still work", async () => {
  const { box, root, sh, save, undo, context } = project("echo old > a; echo same > b");
  const unused = project("touch a", { box, name: "blog" });
  await Promise.all([save(), unused.save()]);
  const holds = () => sh(`git --git-dir=${storeOf(root, context).gitDir} cat-file --batch-all-objects --batch`);
  context.now = () => Date.now() + 10 * DAY_MS;
  sh("echo kept > a");
  const kept = await save();
  expect(holds()).toContain("\nold\n");
  context.now = () => Date.now() + 15 * DAY_MS;
  sh("rm a b");
  const last = await save();
  expect(await ids(context)).toEqual([last, kept]);
  expect(holds()).not.toContain("\nold\n");
  await undo(kept);
  expect(sh("cat a b")).toBe("kept\nsame\n");
  context.now = () => Date.now() + 40 * DAY_MS;
  const fresh = await save();
  sh("rm a b");
  await undo(fresh);
  expect(sh("cat a b")).toBe("kept\nsame\n");
});

test("past the limit on disk the oldest go first, and then other projects", async () => {
  const { box, root, sh, save, context } = project();
  const other = await project("", { box, name: "blog" }).save();
  const saved = [];
  for (let count = 0; count < 4; count++) {
    sh("head -c 1000000 /dev/urandom > a");
    saved.unshift(await save());
  }
  await prune(storeOf(root, context), { ...RETENTION, maxProjectBytes: 3_000_000 });
  expect(await ids(context)).toEqual([...saved.slice(0, 2), other]);
  await prune(storeOf(root, context), { ...RETENTION, maxTotalBytes: 1_000_000 });
  expect(await ids(context)).toEqual(saved.slice(0, 2));
});

test("a checkpoint of format 1 opens, and one of a later format is refused", async () => {
  const { context, sh, box } = project();
  const store = storeOf("/home/dev/shop", context);
  sh(
    `git init -q --bare ${store.gitDir}; git --git-dir=${store.gitDir} fast-import --quiet < ${path.resolve("test/fixtures/checkpoints/v1/tree.fast-import")}`,
  );
  const text = fs.readFileSync("test/fixtures/checkpoints/v1/record.json", "utf8");
  const { version, tree, ...checkpoint } = JSON.parse(text);
  box.write(`${store.gitDir}/records/${checkpoint.id}.json`, text);
  expect([version, await listCheckpoints({ cwd: "/home/dev/shop" }, context)]).toEqual([1, [checkpoint]]);
  const entries = [...(await readTree(tree, store))].map(
    ([file, { kind, mode }]) => `${kind} ${mode.toString(8)} ${file}`,
  );
  expect(entries).toEqual([
    "folder 755 /home/dev/shop",
    "link 777 /home/dev/shop/link",
    "absent 0 /home/dev/shop/new.txt",
    "skipped 0 /home/dev/shop/node_modules",
    "file 750 /home/dev/shop/run.sh",
  ]);
  box.write(`${store.gitDir}/records/ff.json`, '{"version":2}');
  await expect(listCheckpoints({}, context)).rejects.toThrow("later watchmate");
});
