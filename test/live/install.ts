import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";

/**
 * Installs one release of an agent under .agents/ and returns the folder that holds its command.
 * Install scripts stay off, because they would run the agent outside the isolation; the command is linked here instead.
 */
export async function installAgent(name, recipe, version) {
  const folder = path.join(root(), `${name}-${version}`);
  const command = path.join(folder, "bin", name);
  if (version !== "latest" && fs.existsSync(command)) return path.dirname(command);

  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(path.dirname(command), { recursive: true });
  fs.writeFileSync(path.join(folder, "package.json"), "{}");
  const npm = (...args) => execa("npm", args, { cwd: folder, stdio: "inherit" });
  await npm(
    "install",
    `${recipe.package}@${version}`,
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  );
  await npm("ls");

  const program = path.join(folder, "node_modules", recipe.program);
  if (!fs.existsSync(program)) throw new Error(`${recipe.package}@${version} has no ${recipe.program}.`);
  if (!recipe.newerNode) fs.symlinkSync(program, command);
  else {
    const link = path.join(folder, name);
    fs.symlinkSync(program, link);
    fs.writeFileSync(command, `#!/bin/sh\nexec '${await newerNode()}' '${link}' "$@"\n`, { mode: 0o755 });
  }
  return path.dirname(command);
}

function root() {
  fs.mkdirSync(".agents", { recursive: true });
  return fs.realpathSync(".agents");
}

async function newerNode() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  const prefix = path.join(root(), "node");
  const node = path.join(prefix, "bin/node");
  if (!fs.existsSync(node))
    await execa("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", "nodejs=24"]).catch((cause) => {
      throw new Error("Some agents need Node 22 or later. Run the suite with it, or install micromamba.", { cause });
    });
  return node;
}
