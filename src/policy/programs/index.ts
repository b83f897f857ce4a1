import { agents } from "../../agents/index.js";
import { wordSet, wordsIn } from "../../text/word-set.js";
import { DESTROYS, high, needsOwnRule, READS, ROUTINE, UNSEEN_CODE, unknown } from "../finding.js";
import { isOpen, withoutMarks } from "../shell/open-value.js";
import { agentPrograms } from "./agents.js";
import { alarmIn, isDryRun } from "./alarms.js";
import { buildTools } from "./build-tools.js";
import { builtins } from "./builtins.js";
import { cloud } from "./cloud.js";
import { containers } from "./containers.js";
import { databases } from "./databases.js";
import { devTools, isDevTool } from "./dev-tools.js";
import { files } from "./files.js";
import { finders } from "./find.js";
import { forges } from "./forges.js";
import { git } from "./git.js";
import { interpreters } from "./interpreters.js";
import { machine } from "./machine.js";
import { migrations } from "./migrations.js";
import { network } from "./network.js";
import { nodePackages } from "./node-packages.js";
import { packages } from "./packages.js";
import type { Interpreter, Program, ProgramCall, ProgramEffect } from "./program.js";
import { readers } from "./readers.js";
import { runsFile } from "./script-files.js";
import { streamEditors } from "./stream-editors.js";
import { secretsIn } from "./table.js";
import { wrappers } from "./wrappers.js";

const FAMILIES = [
  agentPrograms,
  buildTools,
  builtins,
  cloud,
  containers,
  databases,
  devTools,
  files,
  finders,
  forges,
  git,
  interpreters,
  machine,
  migrations,
  network,
  nodePackages,
  packages,
  readers,
  streamEditors,
  wrappers,
];
const PROGRAMS = new Map(
  FAMILIES.flatMap((family) =>
    Object.entries(family).flatMap(([names, program]) =>
      wordsIn(names).map((name): [string, Program] => [name, program]),
    ),
  ),
);

const SYSTEM_FOLDER = /^(?:|\/(?:usr\/(?:local\/(?:go\/)?)?|opt\/homebrew\/)?s?bin\/)$/;
/** A project's own copies of well-known tools. They are as much the project's code as its tests are. */
const PROJECT_TOOL =
  /(?:^|\/)(?:node_modules\/\.bin|\.?venv\/bin|vendor\/bin)\/[^/]+$|^\.\/(?:gradlew|mvnw)$|^(?:\.\/)?bin\/(?:rails|rake|rspec|rubocop)$|^\.\/manage\.py$/;
const OFTEN_WRAPPED = wordSet(
  "rm git sudo sh bash zsh npm pnpm yarn npx make docker kubectl terraform aws gcloud curl rsync dd find psql watchmate",
);
/** `VERB --help` only prints. In other programs the verb may be a script or an alias. */
const HELPS_WITH_VERBS = wordSet("npm docker kubectl gh uv pip terraform helm brew");
const BYPASS_FLAGS = new Set(agents.flatMap(({ bypassFlags = [] }) => bypassFlags));

/** What running a program does. `program` is the command's first word. */
export function effectsOf(program: string, given: Omit<ProgramCall, "name">, readBy?: Interpreter): ProgramEffect[] {
  const cut = program.lastIndexOf("/") + 1;
  const name = plainName(program);
  const { args } = given;
  if (isOpen(name))
    return [
      name.includes("$(") ? UNSEEN_CODE : needsOwnRule(unknown("runs a program whose name is not known", "unreadable")),
    ];
  const known = PROGRAMS.get(name);
  const asksAbout =
    known &&
    (/^--(?:version|help)$/.test(args.join(" ")) ||
      ((isDevTool(name) || HELPS_WITH_VERBS.has(name)) && /^[a-z]+ --help$/.test(args.join(" "))));
  let effects = asksAbout ? [READS] : (known ?? unknownProgram)({ ...given, name });
  if (PROJECT_TOOL.test(program)) effects.push(ROUTINE, { use: "pass", path: program.slice(0, cut) });
  else if (!SYSTEM_FOLDER.test(program.slice(0, cut)) || (readBy && !known)) {
    const byName = known ? [...effects, ...unknownProgram({ ...given, name: program })] : effects;
    effects = [runsFile(program, given, readBy, byName)];
  }

  const texts = new Set(
    effects.flatMap((effect) => ("texts" in effect ? effect.texts : "run" in effect ? effect.run : [])),
  );
  const open = args.find((arg) => isOpen(arg) && !texts.has(arg));
  if (open)
    effects.push(unknown(`depends on ${withoutMarks(open).slice(0, 40)}, whose value is not known`, "open-value"));
  const isPlain = effects.every((effect) => ("grade" in effect ? effect.grade === "read" : !("inFolder" in effect)));
  if (!isPlain && args.some((arg) => !texts.has(arg) && bypasses(arg, name)))
    effects.push(needsOwnRule(high("turns off an agent's safeguards")));
  return effects;
}

function bypasses(flag: string, name: string): boolean {
  if (BYPASS_FLAGS.has(flag) || flag.startsWith("--dangerously-")) return true;
  return agents.some((agent) => agent.program === name && agent.ambiguousBypassFlags?.includes(flag));
}

export const isKnownProgram = (name: string): boolean => PROGRAMS.has(name);

/** Without its folder or its version: `/usr/bin/pip3` is `pip`. */
export function plainName(program: string): string {
  return program.slice(program.lastIndexOf("/") + 1).replace(/^(python|pip)[\d.]+$/, "$1");
}

function unknownProgram({ name, args, context }: ProgramCall): ProgramEffect[] {
  const verbs = args.filter((arg) => /^[\w:-]+$/.test(arg) && !arg.startsWith("-")).slice(0, 2);
  const alarm = alarmIn([name.slice(name.lastIndexOf("/") + 1), ...verbs], args, context);
  // A program that is not known may be a wrapper, so a command among its arguments is judged too.
  const wrapped = args.findIndex((arg, at) => OFTEN_WRAPPED.has(arg) && at < args.length - 1);
  const forcesDeletion =
    verbs.some((verb) => /^(?:delete|destroy)$/.test(verb)) &&
    args.some((arg) => /^(?:--force|--yes|-[fy])$/.test(arg));
  return [
    ...(wrapped < 0 ? [] : [{ run: args.slice(wrapped) }]),
    ...(forcesDeletion && !isDryRun(args) ? [DESTROYS] : []),
    alarm ?? unknown(`runs ${name.slice(0, 60)}, a program that is not known`, "unknown-program"),
    ...secretsIn(args),
  ];
}
