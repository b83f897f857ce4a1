import { INSTALLS, MACHINE, OTHER, PUBLISHES, READS, ROUTINE, SECRETS } from "../finding.js";
import { everyday, fromLockfile } from "./everyday.js";
import type { Family, Program } from "./program.js";
import { type SubcommandRow, table } from "./table.js";
import { runsTasks } from "./tasks.js";
import { wraps } from "./wrappers.js";

const PYTHON_LOCKED = fromLockfile("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock");
const PYTHON_ROWS: readonly SubcommandRow[] = [
  [
    MACHINE,
    "--break-system-packages|--system, install --user, config set, self, tool install|uninstall, env remove -n|--name",
  ],
  [PUBLISHES, "publish|upload"],
  [SECRETS, "config ...*token*|http-basic*"],
  [
    READS,
    "list|show|freeze|check|tree|info|why|graph, pip list|show|freeze|check|tree, env|python info|list|find, index versions",
  ],
  [PYTHON_LOCKED, "sync $"],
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
    return everyday(PYTHON_LOCKED, rest);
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
  [OTHER, "-o|-c|--fix, update|fetch $, bundle check|list|dump, cleanup -n"],
  [
    READS,
    "list|ls|info|search|show|policy|outdated|deps|uses|desc|doctor|config|leaves, services list|info, --prefix $",
  ],
  [MACHINE, ""],
]);

export const packages: Family = {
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
          [fromLockfile("Gemfile.lock"), "$, install|check $"],
        ])(call),
  gem: table([
    [READS, "list|search|info|which"],
    [PUBLISHES, "push|yank|owner"],
    [MACHINE, "install|uninstall|update"],
  ]),
  "composer pod": table([
    [READS, "show|outdated"],
    [fromLockfile("composer.lock", "Podfile.lock"), "install $"],
    [ROUTINE, "test|validate|dump-autoload $"],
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
