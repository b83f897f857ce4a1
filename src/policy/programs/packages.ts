import { CONTROLS, INSTALLS, MACHINE, OTHER, PUBLISHES, READS, ROUTINE, SECRETS } from "../finding.js";
import type { Deed, Family, Program } from "./deed.js";
import { isDevTool } from "./dev-tools.js";
import { parseOptions } from "./options.js";
import { everyday, type Row, table } from "./table.js";
import { runsTasks } from "./tasks.js";
import { wraps } from "./wrappers.js";

const NODE_VALUED = "-C -F --prefix --dir --cwd --filter --workspace --loglevel";
const NODE_ROWS: readonly Row[] = [
  [PUBLISHES, "publish|unpublish|deprecate|owner|access, dist-tag add|rm, npm publish"],
  [SECRETS, "token|login|adduser, config|get ...*oken*|*_auth*"],
  [CONTROLS, "config set|delete|edit, set"],
  [
    READS,
    "-v $, ls|list|ll|view|info|show|outdated|why|explain|search|root|prefix|whoami, audit|run|bin $, config|pkg get, pm ls, licenses list",
  ],
  [MACHINE, "* -g|--global, global"],
  [ROUTINE, "ci|install|i|pack|dedupe|prune|rebuild $"],
  [INSTALLS, "install|i|add|update|up|upgrade|create|init|audit|remove|rm|uninstall|link|version"],
];
const nodeVerbs = table(NODE_ROWS, NODE_VALUED);
const NODE_OWN =
  /^(?:publish|unpublish|deprecate|owner|access|dist-tag|npm|token|login|adduser|config|[gs]et|pkg|pm|ls|list|ll|view|info|show|outdated|why|explain|search|root|prefix|whoami|audit|bin|licenses|global|ci|install|i|pack|dedupe|prune|rebuild|add|update|up|upgrade|create|init|remove|rm|uninstall|link|version|cache|store|)$/;

/** Runs a tool that may be downloaded first. */
const runsPackage: Program = ({ args }) => {
  const { operands, flags, values } = parseOptions(args, "-p -c --package --call --from --with --python", true);
  const [spec = "", ...rest] = operands;
  const name = spec
    .replace(/(?<=.)@(?:latest|next|[\d.^~]+)$/, "")
    .replace(/^@(?:biomejs(?=\/biome$)|playwright\/test$)\/?/, (scope) =>
      scope.includes("playwright") ? "playwright" : "",
    )
    .replace(/^aws-cdk$/, "cdk")
    .replace(/^(firebase|netlify|eas)-(?:tools|cli)$/, "$1");
  const plain =
    isDevTool(name) && flags.every((flag) => /^(?:-y|-q|--yes|--no|--no-install|--quiet|--bun)$/.test(flag));
  const scripts = values("-c --call").map((script) => ({ script }));
  return [
    ...(name ? [{ run: [name, ...rest.filter((arg, at) => at > 0 || arg !== "--")] }] : []),
    ...scripts,
    plain ? ROUTINE : INSTALLS,
  ];
};

const nodeManager: Program = (call): Deed[] => {
  const { name, args, context } = call;
  const { operands, values } = parseOptions(args, `${NODE_VALUED} ${name === "npm" ? "-w" : ""}`, true);
  const own = args.slice(0, args.length - operands.length);
  const [verb = "", ...rest] = name === "yarn" && operands[0] === "workspace" ? operands.slice(2) : operands;
  const before = [...everyday(READS, own), ...values("-C --prefix --dir --cwd").map((folder) => ({ folder }))];
  if (/^(?:exec|x|dlx)$/.test(verb)) return [...before, ...runsPackage({ ...call, args: rest })];
  if (name === "yarn" && args.length === 0) return [ROUTINE];
  const runs = /^run(?:-script)?$/.test(verb);
  const [task] = runs ? parseOptions(rest, `${NODE_VALUED} -w`, true).operands : [verb === "t" ? "test" : verb];
  if (task === undefined || (!runs && NODE_OWN.test(verb))) return nodeVerbs(call);
  // Except in npm, a name that is no script runs the tool of that name, and in bun a file.
  const mayBeTool =
    name !== "npm" &&
    !runs &&
    (isDevTool(task) || /^(?:drizzle-kit|cdk|wrangler|vercel|changeset|supabase|knex|sst)$/.test(task));
  if (mayBeTool) return [...before, ROUTINE, { run: [task, ...rest] }];
  const isFile = /\/|\.[cm]?[jt]sx?$/.test(task);
  return [...before, ...runsTasks([task], rest, context), ...(isFile ? [OTHER] : [])];
};

const PYTHON_ROWS: readonly Row[] = [
  [MACHINE, "--break-system-packages|--system, install --user, config set, self, tool install|uninstall"],
  [PUBLISHES, "publish|upload"],
  [SECRETS, "config ...*token*|http-basic*"],
  [
    READS,
    "list|show|freeze|check|tree|info|why|graph, pip list|show|freeze|check|tree, env|python info|list|find, index versions",
  ],
  [ROUTINE, "sync|lock|build|test|fmt $, venv $"],
  [INSTALLS, "install|add|update, pip install"],
];
const pythonVerbs = table(PYTHON_ROWS, "--directory --project --extra --group");
const runsInEnvironment = wraps(
  "--extra --group --package --env-file",
  "-q --quiet --frozen --locked --no-sync --offline --all-extras --all-groups --dev --no-dev --active",
);

const pythonManager: Program = (call) => {
  const [verb, ...rest] = call.args;
  if (verb === "install" && /^(?:poetry|pdm|pipenv)$/.test(call.name) && rest.every((arg) => arg.startsWith("--")))
    return everyday(ROUTINE, rest);
  if (verb !== "run") return pythonVerbs(call);
  const args =
    rest[0] === "-m"
      ? ["python", ...rest]
      : rest.filter(
          (arg, at) =>
            (!/^(?:--with|--python|-n)$/.test(arg) && !/^(?:--with|--python|-n)$/.test(rest[at - 1] ?? "")) || at > 3,
        );
  const changed = args.length < rest.length && rest[0]?.startsWith("-");
  return [
    ...runsInEnvironment({ ...call, args: changed || rest[0] === "-m" ? args : rest }),
    changed ? INSTALLS : ROUTINE,
  ];
};

const systemManager = table([
  [OTHER, "-o|-c, update|fetch $"],
  [READS, "list|ls|info|search|show|policy|outdated|deps|doctor|config|leaves, services list|info, --prefix $"],
  [MACHINE, ""],
]);

export const packages: Family = {
  "npm pnpm yarn bun": nodeManager,
  "npx bunx pnpx uvx": runsPackage,
  deno: (call) =>
    call.args[0] === "task"
      ? runsTasks([call.args[1] ?? ""], call.args, call.context)
      : table([
          [ROUTINE, "test|lint|fmt|check|bench"],
          [PUBLISHES, "publish|deploy"],
          [MACHINE, "install -g|--global"],
        ])(call),
  "uv poetry pdm pipenv hatch rye pixi conda mamba micromamba": pythonManager,
  pip: pythonVerbs,
  pipx: table([
    [READS, "list"],
    [MACHINE, "install|uninstall|uninstall-all|upgrade-all|ensurepath"],
  ]),
  "bundle bundler": (call) =>
    call.args[0] === "exec" && call.args.length > 1
      ? [ROUTINE, { run: call.args.slice(1) }]
      : table([
          [READS, "list|show|info|outdated"],
          [ROUTINE, "$, install|check $"],
        ])(call),
  gem: table([
    [READS, "list|search|info|which"],
    [PUBLISHES, "push|yank|owner"],
    [MACHINE, "install|uninstall|update"],
  ]),
  "composer pod": table([
    [READS, "show|outdated"],
    [ROUTINE, "install|test|validate|dump-autoload $"],
    [PUBLISHES, "trunk"],
    [MACHINE, "global"],
  ]),
  brew: (call) => (call.args[0] === "install" ? [INSTALLS] : systemManager(call)),
  "apt apt-get apt-cache dnf yum zypper apk snap flatpak port mas": systemManager,
  "dpkg rpm pacman": ({ args }) => [
    /^-(?:[lLsS]|q\w*|Q\w*)$/.test(args[0] ?? "") &&
    args[0] !== "-S" &&
    !args.slice(1).some((arg) => arg.startsWith("-"))
      ? READS
      : MACHINE,
  ],
  "nvm fnm pyenv rbenv sdk volta": table([
    [READS, "ls|list|current|version|versions|which"],
    [MACHINE, "global *, default *, alias default, uninstall"],
  ]),
};
