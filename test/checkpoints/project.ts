import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { saveCheckpoint } from "../../src/checkpoints/save.js";
import { undo } from "../../src/checkpoints/undo.js";
import { sandbox } from "../helpers/test-sandbox.js";

/** A project in a throw-away home. `setup` is a shell script that runs in it. */
export function project(setup = "", { box = sandbox(), name = "shop" } = {}) {
  const root = path.join(box.home, name);
  fs.mkdirSync(root);
  const identity = ["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, "Dev"],
    [`GIT_${who}_EMAIL`, "dev@example.com"],
  ]);
  const env = { HOME: box.home, PATH: process.env.PATH, ...Object.fromEntries(identity) };
  const sh = (script) =>
    execFileSync("sh", ["-ec", `umask 022; ${script}`], { cwd: root, env, encoding: "utf8", stdio: "pipe" });
  sh(setup);
  const context = {
    stateDir: box.env.WATCHMATE_STATE_DIR,
    env: { ...box.env },
    signal: new AbortController().signal,
    now: Date.now,
  };
  const inRoot = (names) => names.map((each) => path.resolve(root, each));
  return {
    box,
    root,
    sh,
    context,
    save: async (paths = [], more = {}) =>
      (await saveCheckpoint({ root, paths: inRoot(paths), label: "npm test", ...more }, context)).id,
    undo: (id, ...paths) => undo({ id, paths: inRoot(paths) }, context),
    files: () => filesUnder(root),
  };
}

/** Every name under a folder but its `.git`, with its mode and bytes. */
export function filesUnder(root, below = "") {
  const onDisk = (name) => Buffer.concat([Buffer.from(root), Buffer.from(name, "latin1")]);
  const files = {};
  for (const each of fs.readdirSync(onDisk(below), "latin1")) {
    const name = `${below}/${each}`;
    if (name === "/.git") continue;
    const stats = fs.lstatSync(onDisk(name));
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isDirectory()) Object.assign(files, { [name]: `folder ${mode}` }, filesUnder(root, name));
    else if (stats.isSymbolicLink()) files[name] = `link ${fs.readlinkSync(onDisk(name), "latin1")}`;
    else files[name] = `${mode} ${stats.isFile() ? fs.readFileSync(onDisk(name), "latin1") : "special"}`;
  }
  return files;
}
