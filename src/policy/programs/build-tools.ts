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
import { parseOptions } from "./options.js";
import type { Family, Program, ProgramCall, ProgramEffect } from "./program.js";
import { table } from "./table.js";
import { runsTasks } from "./tasks.js";

/** A program whose operands are tasks. A `NAME=value` among them can replace a command in a recipe. */
function taskRunner(valued: string, unsafe = "", nameOf = (task: string): string => task): Program {
  return ({ name, args, context }) => {
    const { operands, has } = parseOptions(args, valued);
    const settings = operands.flatMap((operand) => {
      const [, key, value = ""] = /^(\w+)=(.*)$/s.exec(operand) ?? [];
      return key ? judgeAssignment(key, value, true) : [];
    });
    const tasks = operands.filter((operand) => !/^\w+=|^\d+$/.test(operand)).map(nameOf);
    if (/^(?:just|task|rake)$/.test(name) && args.length === 1 && has("-l --list --list-all -T")) return [ROUTINE];
    const unnamed = tasks.length === 0 && !/make|ninja/.test(name);
    return [...runsTasks(tasks, args, context), ...settings, ...(has(unsafe) || unnamed ? [RUNS_CODE] : [])];
  };
}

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
    [READS, "tree|metadata|search|info|version|pkgid|locate-project, -V $"],
    [
      ROUTINE,
      "build|b|check|c|test|t|clippy|fmt|doc|bench|nextest|clean|fetch|fix|audit|deny|llvm-cov|tarpaulin|expand|machete, insta test",
    ],
    [PUBLISHES, "publish|yank|owner|release"],
    [SECRETS, "login"],
    [MACHINE, "install|uninstall"],
    [INSTALLS, "add|update"],
  ],
  "-p --package --manifest-path --color",
);

export const buildTools: Family = {
  "make gmake ninja": taskRunner("-C -f -I --directory --file", "-E --eval -t"),
  "just task mage rake invoke poe": taskRunner("-d -f --justfile --dir", "-c -e -E --command --set --execute"),
  "gradle gradlew": taskRunner(
    "-p -x --tests --project-dir --console --configuration --warning-mode",
    "-I --scan",
    (task) => task.slice(task.lastIndexOf(":") + 1),
  ),
  "mvn mvnw mvnd": taskRunner("-pl -f -P -T -rf -D --projects", "-s --settings", (goal) =>
    goal === "install" ? "package" : goal.split(":").length > 2 ? `plugin ${goal}` : goal,
  ),
  "sbt mill lein ant": taskRunner("", "", (task) => (task.includes(";") ? `several ${task}` : task)),
  "turbo nx lerna": ({ args, context }) => {
    const { operands, values } = parseOptions(args, "-F -t -p --filter --target --targets --projects --scope --base");
    const tasks = [
      ...operands.filter((word) => !/^(?:run|run-many|affected)$/.test(word)),
      ...values("-t --target --targets"),
    ];
    return tasks.length > 0 ? runsTasks(tasks, args, context) : [OTHER];
  },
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
  cmake: table([
    [RUNS_CODE, "-E|-P|--install, ...install"],
    [ROUTINE, ""],
  ]),
  "meson zig bazel bazelisk swift dart flutter mix stack cabal dotnet": table([
    [PUBLISHES, "pub publish, hex.publish, nuget push|delete, upload"],
    [DESTROYS, "ecto.drop|ecto.reset|ecto.rollback, ef database drop, ef database update 0"],
    [OTHER, "--run_under"],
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
