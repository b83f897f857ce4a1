// The live suite. usage: npm run test:agents -- [--latest] [VITEST ARGUMENT...]
// It runs in a network namespace that has only loopback, and in a process namespace that takes every agent down with it.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { installAgents } from "./install.js";

const PATH = [path.dirname(process.execPath), process.env.PATH, "/usr/sbin", "/sbin"].join(path.delimiter);
const unshare = [
  ...(process.getuid() === 0 ? [] : ["--map-root-user"]),
  "-n",
  "--pid",
  "--fork",
  "--mount-proc",
  "--kill-child",
];
const probe = await execa("unshare", [...unshare, "ip", "link", "set", "lo", "up"], { env: { PATH }, reject: false });
if (probe.failed) {
  console.error(
    `The live suite needs Linux, unshare (util-linux), ip (iproute2) and the right to make namespaces.\n${probe.message}`,
  );
  process.exit(1);
}

const args = process.argv.slice(2);
const bin = await installAgents({ latest: args.includes("--latest") });
const home = fs.mkdtempSync(path.join(os.tmpdir(), "wm-live-"));
const vitest = ["node_modules/.bin/vitest", "run", "--project", "live", ...args.filter((arg) => arg !== "--latest")];
// The shell stays as process 1, to reap orphans.
const { exitCode } = await execa(
  "unshare",
  [...unshare, "sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh", ...vitest],
  {
    env: { PATH, HOME: home, LANG: "C.UTF-8", CI: process.env.CI, NO_COLOR: "1", AGENTS_BIN: bin },
    extendEnv: false,
    stdio: "inherit",
    reject: false,
  },
);
fs.rmSync(home, { recursive: true, force: true });
process.exit(exitCode ?? 1);
