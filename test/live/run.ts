// The live suite. usage: npm run test:agents -- [--all] [--only NAME[@VERSION]]... [--latest] [FILE...] [--VITEST-FLAG=VALUE...]
// It runs in a network namespace that has only loopback, and in a process namespace that takes every agent down with it.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { importSource } from "../../scripts/bundle-options.mjs";
import { agents } from "../../src/agents/index.js";
import { installAgent } from "./install.js";

/** The files that run without --all. */
const SHORT_PATH = ["every-agent", "night", "away", "no-tmux", "setup", "clarifications", "web"].map(
  (name) => `test/live/${name}.test.ts`,
);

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

const options = { all: { type: "boolean" }, latest: { type: "boolean" }, only: { type: "string", multiple: true } };
const { values, positionals, tokens } = parseArgs({ options, strict: false, tokens: true });
const tested = new Map(agents.flatMap(({ id, testedVersion }) => (testedVersion ? [[id, testedVersion]] : [])));
const installed = {};
for (const wanted of values.only ?? tested.keys()) {
  const [name, version = values.latest ? "latest" : tested.get(name)] = wanted.split("@");
  if (!tested.has(name)) throw new Error(`The live suite has no "${name}". It has ${[...tested.keys()].join(", ")}.`);
  const recipe = (await importSource(`test/live/agents/${name}.ts`)).default;
  installed[name] = { version, bin: await installAgent(name, { ...recipe, ...recipe.release?.(version) }, version) };
}

const home = fs.mkdtempSync(path.join(os.tmpdir(), "wm-live-"));
const files = positionals.length > 0 || values.all ? positionals : SHORT_PATH;
const flags = tokens.filter(({ kind, name }) => kind === "option" && !(name in options));
const vitest = [
  ...["node_modules/.bin/vitest", "run", "--project", "live", ...files],
  ...(values.only ? ["--passWithNoTests"] : []),
  ...new Set(flags.map(({ index }) => process.argv[index + 2])),
];
// The shell stays as process 1, to reap orphans.
const { exitCode } = await execa(
  "unshare",
  [...unshare, "sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh", ...vitest],
  {
    env: {
      PATH,
      HOME: home,
      LANG: "C.UTF-8",
      CI: process.env.CI,
      NO_COLOR: "1",
      LIVE_AGENTS: JSON.stringify(installed),
    },
    extendEnv: false,
    stdio: "inherit",
    reject: false,
  },
);
fs.rmSync(home, { recursive: true, force: true });
process.exit(exitCode ?? 1);
