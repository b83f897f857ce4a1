import { kindOf } from "../../project/disk.js";
import {
  isToolInstalled,
  packageScripts,
  type ScriptRequest,
  withDependedOn,
} from "../../project/tasks/package-scripts.js";
import { wordSet } from "../../text/word-set.js";
import { CONTROLS, INSTALLS, MACHINE, OTHER, PUBLISHES, READS, REMOTE, ROUTINE, SECRETS } from "../finding.js";
import { isDevTool, isPythonTool } from "./dev-tools.js";
import { everyday, fromLockfile } from "./everyday.js";
import { type Options, parseOptions } from "./options.js";
import type { Family, Program, ProgramCall, ProgramEffect } from "./program.js";
import { table } from "./table.js";
import { bodyEffects, runsBodies, runsTasks } from "./tasks.js";

const VALUED = "-C -F --prefix --dir --cwd --filter --workspace --loglevel --location";
const OWN_VERBS = wordSet(`
  publish unpublish deprecate owner access dist-tag npm token login adduser config get set pkg pm ls list ll view info show
  outdated why explain search root prefix whoami audit bin licenses global ci install i pack dedupe prune rebuild add update
  up upgrade create init remove rm uninstall link version cache store org team
  hook help setup env self-update import patch fetch un unlink`);
/** Tools that are commonly run through the package manager, besides those for everyday work. */
const OTHER_TOOLS = wordSet("drizzle-kit cdk wrangler vercel changeset supabase knex sst");
const LOCKFILES: Record<string, string[]> = {
  npm: ["npm-shrinkwrap.json", "package-lock.json"],
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
};
/** The package's own scripts that each verb runs, with their pre and post scripts. */
const ON_INSTALL = ["install", "preinstall", "postinstall", "prepare"];
const ON_PACK = ["prepack", "prepare", "postpack"];

const ownVerbs = (manager: string): Program =>
  table(
    [
      [READS, "owner|access|dist-tag|org|team|hook ls|list"],
      [PUBLISHES, "publish|unpublish|deprecate|owner|access, dist-tag add|rm, npm publish"],
      [REMOTE, "org|team|hook *"],
      [SECRETS, "token|login|adduser, config|get ...*oken*|*_auth*"],
      [CONTROLS, "config set|delete|edit, set"],
      [INSTALLS, "audit --fix"],
      [
        READS,
        "-v $, ls|list|ll|view|info|show|outdated|why|explain|search|root|prefix|whoami|help, audit|run|bin $, config|pkg get, pm ls, licenses list",
      ],
      [MACHINE, "* -g|--global, global"],
      [fromLockfile(...(LOCKFILES[manager] ?? [])), `ci|install|i $${manager === "yarn" ? ", $" : ""}`],
      [ROUTINE, "pack|dedupe|prune|rebuild $"],
      [INSTALLS, "install|i|add|update|up|upgrade|create|init|audit|remove|rm|uninstall|link|version"],
    ],
    VALUED,
  );

/** Runs a tool. `fetches` says when the package of that name is downloaded first. */
function runsPackage({ name: runner, args }: ProgramCall, fetches: "never" | "if absent" | "always"): ProgramEffect[] {
  const { operands, flags, has, values } = parseOptions(args, "-p -c --package --call --from --with --python", true);
  const [spec = "", ...rest] = operands;
  const name = spec
    .replace(/(?<=.)@(?:latest|next|[\d.^~]+)$/, "")
    .replace(/^@biomejs\/biome$/, "biome")
    .replace(/^@playwright\/test$/, "playwright")
    .replace(/^aws-cdk$/, "cdk")
    .replace(/^(firebase|netlify|eas)-(?:tools|cli)$/, "$1");
  const plain = flags.every((flag) => /^(?:-y|-q|--yes|--no|--no-install|--quiet|--bun)$/.test(flag));
  const isAtHand = (folder: string): boolean => {
    if (runner === "uvx") return isPythonTool(name);
    if (fetches === "always" || /.@/.test(spec) || !isDevTool(name)) return false;
    // Of a folder that is not on this machine, only the name can tell.
    return fetches === "never" || has("--no --no-install") || isToolInstalled(name, folder) || !kindOf(folder);
  };
  return [
    ...(name ? [{ run: [name, ...rest.filter((arg, at) => at > 0 || arg !== "--")] }] : []),
    ...values("-c --call").map((script) => ({ script })),
    { inFolder: (folder) => [plain && isAtHand(folder) ? ROUTINE : INSTALLS] },
  ];
}

const manager: Program = (call): ProgramEffect[] => {
  const { name, context } = call;
  const args = call.args.map((arg, at) => (/^--location[= ]global/.test(`${arg} ${call.args[at + 1]}`) ? "-g" : arg));
  const valued = `${VALUED} ${name === "npm" ? "-w" : ""}`;
  const { words, workspaces: inWords } = yarnWorkspaces(parseOptions(args, valued, true).operands, name);
  const [verb = "", ...rest] = words;
  const runs = /^(?:run(?:-script)?|rum|urn)$/.test(verb);
  const [task, ...after] = runs
    ? parseOptions(rest, `${VALUED} -w`, true).operands
    : [verb.replace(/^ts?t?$/, "test"), ...rest];
  const execs = /^(?:exec|x|dlx)$/.test(verb);
  const isScript = name === "npm" ? /^(?:t|tst|test|start|stop|restart)$/.test(verb) : !OWN_VERBS.has(verb);
  const isOwnVerb = task === undefined || verb === "" || (!runs && !execs && !isScript);
  // npm takes its options from anywhere before `--`. The others hand all that follows a script's name to the script.
  const dashes = args.includes("--") ? args.indexOf("--") : args.length;
  const own = args.slice(0, isOwnVerb || (name === "npm" && !execs) ? dashes : args.length - after.length);
  const options = parseOptions(own, valued);
  const workspaces = inWords ?? workspacesIn(options, name);
  const moves = options.values("-C --prefix --dir --cwd").map((folder) => ({ folder }));
  if (isOwnVerb) {
    const hooks = /^(?:ci|install|i|add|rebuild|)$/.test(verb) ? ON_INSTALL : verb === "pack" ? ON_PACK : [];
    const skipsHooks =
      hooks.length === 0 || (verb === "" && name !== "yarn") || args.includes("--ignore-scripts") || options.has("-v");
    const request = { names: hooks, workspaces: [], withRoot: true };
    const scripts: ProgramEffect = { inFolder: (folder) => bodyEffects(packageScripts(folder, request), true) };
    return [...moves, ...ownVerbs(name)({ ...call, args }), ...(skipsHooks ? [] : [scripts])];
  }
  const before = [...everyday(READS, args.slice(0, args.length - words.length)), ...moves];
  if (execs) {
    const fetches = verb === "dlx" ? "always" : name === "npm" || name === "bun" ? "if absent" : "never";
    return [...before, ...runsPackage({ ...call, args: rest }, fetches)];
  }
  const passed =
    name === "npm"
      ? [...options.operands.slice(runs ? 2 : 1), ...args.slice(dashes + 1)]
      : after.filter((arg) => arg !== "--");
  const request: ScriptRequest = {
    names: [task],
    args: passed,
    workspaces,
    withRoot: options.has("--include-workspace-root"),
  };
  // Except in npm, a name that is no script runs the tool of that name, and in bun a file.
  const mayBeTool = name !== "npm" && !runs && (isDevTool(task) || OTHER_TOOLS.has(task));
  const otherwise = mayBeTool
    ? [ROUTINE, { run: [task, ...rest] }]
    : /\/|\.[cm]?[jt]sx?$/.test(task)
      ? [...runsTasks([task], rest, context), OTHER]
      : undefined;
  return [
    ...before,
    runsBodies({ names: [task], args: rest, context, otherwise, read: (folder) => packageScripts(folder, request) }),
  ];
};

function yarnWorkspaces(
  operands: readonly string[],
  manager: string,
): { words: readonly string[]; workspaces?: string[] } {
  const [first, second = "", ...rest] = operands;
  if (manager === "yarn" && first === "workspace") return { words: rest, workspaces: [second] };
  if (manager !== "yarn" || first !== "workspaces" || !/^(?:run|foreach)$/.test(second)) return { words: operands };
  return { words: parseOptions(rest, "-j --jobs --from --include --exclude", true).operands, workspaces: [] };
}

function workspacesIn({ flags, values }: Options, manager: string): string[] | undefined {
  const named = values(`-F --filter --workspace ${manager === "npm" ? "-w" : ""}`);
  const all = flags.some((flag) => ["-r", "-ws", "--ws", "--recursive", "--workspaces"].includes(flag));
  return flags.includes("-ws") ? [] : named.length > 0 || all ? named : undefined;
}

/** These run a task in many packages, after the tasks that it depends on. */
const monorepoRunner: Program = ({ name, args, context }) => {
  const { operands, values } = parseOptions(args, "-F -t -p --filter --target --targets --projects --scope --base");
  const names = [
    ...operands.filter((word) => !/^(?:run|run-many|affected)$/.test(word)),
    ...values("-t --target --targets"),
  ];
  if (names.length === 0) return [OTHER];
  const read = (folder: string) => packageScripts(folder, { names: withDependedOn(names, folder), workspaces: [] });
  // A target of Nx need not be a package script.
  return [...(name === "nx" ? runsTasks(names, args, context) : []), runsBodies({ names, args, context, read })];
};

export const nodePackages: Family = {
  "npm pnpm yarn bun": manager,
  "npx bunx": (call) => runsPackage(call, "if absent"),
  "pnpx uvx": (call) => runsPackage(call, "always"),
  "turbo nx lerna": monorepoRunner,
  "npm-run-all npm-run-all2 run-s run-p": ({ args }) =>
    parseOptions(args, "--max-parallel").operands.map((task) => {
      const [script = "", ...rest] = task.split(" ");
      return { run: ["npm", "run", script, ...rest] };
    }),
};
