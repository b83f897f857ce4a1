import { justRecipes } from "../../project/tasks/just-recipes.js";
import { makeTargets } from "../../project/tasks/make-targets.js";
import {
  CONTROLS,
  DESTROYS,
  INSTALLS,
  MACHINE,
  OTHER,
  PUBLISHES,
  READS,
  ROUTINE,
  RUNS_CODE,
  SECRETS,
} from "../finding.js";
import { judgeAssignment } from "../shell/variables.js";
import { alarmIn, mentionsProduction } from "./alarms.js";
import { fromLockfile } from "./everyday.js";
import { parseOptions } from "./options.js";
import type { Family, Program, ProgramCall, ProgramEffect } from "./program.js";
import { table } from "./table.js";
import { PARTLY_READ, runsBodies, runsTasks } from "./tasks.js";

/** A program whose operands are tasks. A `NAME=value` among them can replace a command in a recipe. */
function taskRunner(valued: string, unsafe = "", nameOf = (task: string): string => task): Program {
  return ({ name, args, context }) => {
    const { operands, has, values } = parseOptions(args, valued);
    const settings = [...settingsAmong(operands)].flatMap(([key, value]) => judgeAssignment(key, value, true));
    const tasks = operands.filter((operand) => !/^\w+=|^\d+$/.test(operand)).map(nameOf);
    if (/^(?:task|rake)$/.test(name) && args.length === 1 && has("-l --list --list-all -T")) return [ROUTINE];
    // A profile binds more steps to a build, and its name tells which.
    const profiles = name.startsWith("mvn") ? values("-P --activate-profiles") : [];
    if (alarmIn(profiles, args, context) || profiles.some(mentionsProduction)) settings.push(OTHER);
    const unnamed = tasks.length === 0 && name !== "ninja";
    return [...runsTasks(tasks, args, context), ...settings, ...(has(unsafe) || unnamed ? [RUNS_CODE] : [])];
  };
}

function settingsAmong(operands: readonly string[]): Map<string, string> {
  const pairs = operands.map((operand) => /^(\w+)[:+?]?=(.*)$/s.exec(operand));
  return new Map(pairs.flatMap((pair): [string, string][] => (pair ? [[pair[1] ?? "", pair[2] ?? ""]] : [])));
}

const make: Program = ({ args, context }) => {
  const { operands, has, values } = parseOptions(
    args,
    "-C -f -I -o -W -E --directory --file --makefile --include-dir --eval",
  );
  const settings = settingsAmong(operands);
  const targets = operands.filter((operand) => !/^\w+[:+?]?=|^\d+$/.test(operand));
  const files = values("-f --file --makefile");
  const folders = values("-C --directory");
  const others = args.filter((arg) => !folders.includes(arg));
  return [
    ...folders.map((folder) => ({ folder })),
    runsBodies({
      names: targets,
      args: others,
      context,
      read: (folder) => makeTargets(folder, { targets, files, settings }),
    }),
    ...[...settings].flatMap(([key, value]) => judgeAssignment(key, value, true)),
    ...(has("-E -t -I --eval --touch --include-dir") || files.includes("-") ? [PARTLY_READ] : []),
  ];
};

const just: Program = ({ args, context }) => {
  const { operands, flags, has, values } = parseOptions(args, "-f --justfile", true);
  if (args.length === 1 && has("-l --list --summary")) return [ROUTINE];
  const words = operands.filter((_, at) => !operands.slice(0, at + 1).every((each) => /^[\w-]+=/.test(each)));
  const plain =
    words.length === operands.length && flags.every((flag) => /^(?:-[fqv]|--justfile|--quiet|--verbose)$/.test(flag));
  const otherwise = [...runsTasks(words, args, context), ...(words.length === 0 ? [RUNS_CODE] : [])];
  const read = (folder: string) => justRecipes(folder, words, values("-f --justfile").at(-1));
  return [runsBodies({ names: words.slice(0, 1), args, context, otherwise, read }), ...(plain ? [] : [PARTLY_READ])];
};

const cmake: Program = ({ args, context }) => {
  const { operands, has } = parseOptions(args);
  const first = args.findIndex((arg) => /^(?:-t|--target(?:=.*)?|--)$/.test(arg));
  const targets = first < 0 ? [] : args.slice(first).map((arg) => arg.replace(/^--target=/, ""));
  const names = targets.filter((arg, at) => !/^-|^\d+$/.test(arg) && targets[at - 1] !== "--config");
  const unsure = args.some((arg) => /^-[EP]$/.test(arg)) || has("--install --workflow") || operands.includes("install");
  return [...runsTasks(names, args, context), ...(unsure ? [RUNS_CODE] : [])];
};

/** What follows `--` is a command that runs with the tool's environment. */
function afterDashes({ args }: ProgramCall): ProgramEffect[] {
  const at = args.indexOf("--");
  const run = args.slice(at < 0 ? 1 : at + 1);
  return run.length > 0 ? [at > 1 ? OTHER : ROUTINE, { run }] : [OTHER];
}

const miseVerbs = table([
  [READS, "ls|list|current|which|where|doctor|version|outdated, tasks $, tasks ls|info"],
  [SECRETS, "env"],
  [CONTROLS, "trust"],
  [MACHINE, "use -g|--global, global|implode|self-update"],
]);

const cargo = table(
  [
    [RUNS_CODE, "--config|-Z"],
    [READS, "tree|metadata|search|info|version|pkgid|locate-project|help, -V $"],
    [fromLockfile("Cargo.lock"), "fetch $"],
    [
      ROUTINE,
      "build|b|check|c|test|t|clippy|fmt|doc|bench|nextest|clean|fix|audit|deny|llvm-cov|tarpaulin|expand|machete, insta test",
    ],
    [PUBLISHES, "publish|yank|owner|release"],
    [SECRETS, "login"],
    [MACHINE, "install|uninstall"],
    [INSTALLS, "add|update"],
  ],
  "-p --package --manifest-path --color",
);

export const buildTools: Family = {
  "make gmake": make,
  just,
  ninja: taskRunner("-C -f -j", "-t"),
  "task mage rake invoke poe": taskRunner("-d -f --dir", "-c -e -E --execute"),
  "gradle gradlew": taskRunner(
    "-p -x --tests --project-dir --console --configuration --warning-mode",
    "-I --scan",
    (task) => task.slice(task.lastIndexOf(":") + 1),
  ),
  "mvn mvnw mvnd": taskRunner("-pl -f -P -T -rf -D --projects", "-s --settings", (goal) =>
    goal === "install" ? "package" : goal.split(":").length > 2 ? `plugin ${goal}` : goal,
  ),
  "sbt mill lein ant": taskRunner("", "", (task) => (task.includes(";") ? `several ${task}` : task)),
  "tox nox": ({ args, context }) => {
    const { operands, values } = parseOptions(args, "-e -s --session");
    const sessions = values("-e -s --session")
      .flatMap((list) => list.split(","))
      .filter((name) => !/^py[\d.]*$/.test(name));
    return [...runsTasks(sessions, args, context), ...(operands.length > 0 || args.includes("-x") ? [OTHER] : [])];
  },
  "mise asdf": (call) => {
    const [verb, ...rest] = call.args;
    if (verb === "exec" || verb === "x") return afterDashes(call);
    if (verb !== "run" && verb !== "r") return miseVerbs(call);
    const tasks = rest.filter((_, at) => at === 0 || rest[at - 1] === ":::");
    return tasks.length > 0 ? runsTasks(tasks, rest, call.context) : [OTHER];
  },
  go: table(
    [
      [MACHINE, "env -w|-u"],
      [OTHER, "list -toolexec|-export, clean -modcache|-i"],
      [READS, "version|env|list|doc|help, mod graph|why|verify"],
      [fromLockfile("go.sum"), "mod download $"],
      [ROUTINE, "build|test|vet|fmt|fix|clean|generate, mod tidy|download|vendor|init, tool cover, work sync"],
      [INSTALLS, "get|install"],
      [RUNS_CODE, "run"],
    ],
    "-C",
  ),
  cargo: (call) => cargo({ ...call, args: call.args.filter((arg, at) => at > 0 || !/^\+[\w.-]+$/.test(arg)) }),
  rustup: table([
    [READS, "show|which, * list"],
    [MACHINE, "default *, self, uninstall, toolchain uninstall"],
  ]),
  cmake,
  "meson zig bazel bazelisk swift dart flutter mix stack cabal dotnet": table([
    [PUBLISHES, "pub publish, hex.publish, nuget push|delete, upload"],
    [DESTROYS, "ecto.drop|ecto.reset|ecto.rollback, ef database drop, ef database update 0"],
    [OTHER, "--run_under, build|test|restore ...*:*Publish*|*:*Deploy*"],
    [ROUTINE, "build|test|compile|format|fmt|analyze|restore|clean|query|credo|deps.get, pub get"],
  ]),
  xcodebuild: table([
    [OTHER, "-exportArchive|-allowProvisioningUpdates, ...install"],
    [ROUTINE, ""],
  ]),
  "semantic-release release-it np gh-pages fastlane vsce ovsx": table([
    [OTHER, "package|ls|test|scan|lanes"],
    [PUBLISHES, ""],
  ]),
  "goreleaser changeset twine flit maturin": table([
    [ROUTINE, "check|build|status|develop"],
    [PUBLISHES, "$, release|publish|upload"],
  ]),
};
