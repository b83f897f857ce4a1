// npm's `prepare`: builds after `npm ci`, before `npm pack`, and in the temporary clone of an install from git.
import fs from "node:fs";
import path from "node:path";
import "./ready.mjs";

// `npm install -g git+…` prepares twice, and its global mode leaks into the first run, which links the global package
// to the temporary clone. Unless the second run swaps that link for a folder, npm exits 0 and leaves it dangling.
const prefix = process.env.npm_config_global_prefix ?? process.env.npm_config_prefix;
if (prefix && !process.env._PACOTE_NO_PREPARE_ && process.cwd().includes(`${path.sep}_cacache${path.sep}`)) {
  const link = path.join(prefix, "lib", "node_modules", "watchmate");
  const isLink = fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && fs.existsSync(link) && fs.realpathSync(link) === fs.realpathSync(".")) {
    fs.unlinkSync(link);
    fs.mkdirSync(link);
    restoreDependencies(link);
  }
}

/**
 * Making that link also threw away the run-time dependencies, which npm had unpacked by then. The clone has them too.
 * @param {string} target
 */
function restoreDependencies(target) {
  const { packages } = JSON.parse(fs.readFileSync("package-lock.json", "utf8"));
  for (const [folder, { dev }] of Object.entries(packages)) {
    if (folder && !dev && fs.existsSync(folder)) fs.cpSync(folder, path.join(target, folder), { recursive: true });
  }
}
