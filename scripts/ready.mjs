// Makes a fresh clone ready: installs the dependencies if they are missing, then builds. --tmux also demands tmux.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

if (process.argv.includes("--tmux") && spawnSync("tmux", ["-V"]).error) {
  console.error("This needs tmux. Install it with `sudo apt-get install tmux` or `brew install tmux`, then try again.");
  process.exit(1);
}
if (!existsSync("node_modules/esbuild")) {
  const { status } = spawnSync("npm", ["ci", "--global=false", "--include=dev", "--ignore-scripts"], {
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}
await import("./build.mjs");
