import { CONTROLS, INSTALLS, MACHINE, OTHER, PUBLISHES, READS, ROUTINE, SECRETS } from "../finding.js";
import { isDevTool } from "./dev-tools.js";
import { parseOptions } from "./options.js";
import type { Program, ProgramEffect } from "./program.js";
import { everyday, type Row, table } from "./table.js";
import { runsTasks } from "./tasks.js";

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
export const runsPackage: Program = ({ args }) => {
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

export const nodeManager: Program = (call): ProgramEffect[] => {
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
