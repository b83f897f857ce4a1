import { wordSet } from "../../text/word-set.js";
import { DESTROYS, high, OTHER, PUBLISHES, READS, REMOTE, ROUTINE, SECRETS, STOPS, unknown } from "../finding.js";
import { mentionsProduction } from "./alarms.js";
import { alarmInCode } from "./inline-code.js";
import { parseOptions } from "./options.js";
import { type Family, type Program, type ProgramEffect, uses } from "./program.js";
import { table } from "./table.js";

const GLOBAL_VALUED = "-H --host --context --file --project-name --profile --env-file --project-directory";
const dockerVerbs = table(
  [
    [
      DESTROYS,
      "* prune, volume rm|remove, compose down|rm -v|--volumes, rm -v|--volumes, machine rm|reset, system reset",
    ],
    [PUBLISHES, "push, * push, * --push, stack deploy|rm, service create|update|rm|scale, swarm"],
    [SECRETS, "login, secret"],
    [
      OTHER,
      "-H|--host|--context|--config|-o|--output|--secret|--ssh|--cache-to|--allow|--builder, buildx history rm|import|export",
    ],
    [
      READS,
      "ps|images|logs|inspect|version|info|stats|top|port|history|diff|search, system df|info, container|image|volume|network|context|compose|buildx ls|list|ps|inspect|logs|images|top|version|history|show",
    ],
    [ROUTINE, "build, compose|buildx|image build, compose config -q|--quiet|--services"],
  ],
  `${GLOBAL_VALUED} -f -p`,
);
const RUN_VALUED = `${GLOBAL_VALUED} -f -e -v -p -w -u -m --env --volume --mount --publish --workdir --user --name --network --platform --entrypoint --pid --cap-add`;

const docker: Program = (call) => {
  const args = call.name.endsWith("-compose") ? ["compose", ...call.args] : call.args;
  const at = args.findIndex((arg) => /^(?:run|exec|create)$/.test(arg));
  const leading = parseOptions(args.slice(0, Math.max(at, 0)), `${GLOBAL_VALUED} -f -p`).operands.join(" ");
  if (at < 0 || !/^(?:compose|container|)$/.test(leading)) {
    const { operands, has } = parseOptions(args, GLOBAL_VALUED);
    const effects = dockerVerbs({
      ...call,
      args: args.filter((arg) => arg !== "-f" || !operands.includes("logs") || operands[0] === "compose"),
    });
    if (operands.some((word) => /^(?:rm|rmi|kill|stop)$/.test(word)) && args.some((arg) => arg.includes("$")))
      return [STOPS];
    const [template] = parseOptions(args, "-f --format").values("-f --format");
    // A container's whole description holds its environment.
    const showsEnvironment =
      !template || /Env|\.Config\s*\}|(?<![\w)])\.\s*\}/.test(template) || !template.includes("{{");
    if (operands.includes("inspect") && /^(?:inspect|container)$/.test(operands[0] ?? "") && showsEnvironment)
      return [template?.includes("Env") ? SECRETS : unknown("shows settings that may hold credentials")];
    const changes = operands.some((word) => /^(?:up|down|restart|stop|rm|kill)$/.test(word));
    return changes && (has("-H --host --context") || mentionsProduction(call.context)) ? [...effects, REMOTE] : effects;
  }
  const { operands, has, values } = parseOptions(args.slice(at + 1), RUN_VALUED, true);
  const mounts = values("-v --volume --mount").map(
    (mount) => /(?:source|src)=([^,]*)/.exec(mount)?.[1] ?? mount.split(":")[0] ?? "",
  );
  if (has("--privileged --pid --cap-add") || mounts.some((mount) => mount.endsWith("docker.sock")))
    return [high("gives a container the whole machine")];
  return [OTHER, ...uses("search", mounts), ...inside(operands.slice(1), call.input?.text)];
};

const REACH_DATA = wordSet(`
  psql mysql mariadb mongo mongosh redis-cli dropdb env printenv rails bin/rails python python3 npx npm alembic php`);

/** A container has its own files, so of what runs there only the commands that reach data or secrets are followed. */
function inside(command: readonly string[], input = ""): ProgramEffect[] {
  const [name = ""] = command;
  if (REACH_DATA.has(name)) return [{ run: command }];
  const alarm = alarmInCode(`${command.join(" ")}\n${input}`);
  return alarm ? [alarm] : [];
}

const CLUSTER_VALUED =
  "-n -o -l -c -f --namespace --context --kube-context --kubeconfig --output --selector --container";
const kubectlVerbs = table(
  [
    [SECRETS, "get ...secret|secrets|secret/*|secrets/*|secret.*|secrets.*, config view --raw|--flatten, create token"],
    [
      OTHER,
      "--kubeconfig|--server|-s|--raw, port-forward|proxy|diff|kustomize|wait|completion, cluster-info dump, get cm|configmap|configmaps -o|--output",
    ],
    [
      READS,
      "get|describe|logs|top|explain|version|api-resources|api-versions|cluster-info|events, config view|current-context|get-*, rollout status|history, auth can-i|whoami",
    ],
    [REMOTE, "*"],
  ],
  CLUSTER_VALUED,
);

export const containers: Family = {
  "docker podman nerdctl docker-compose podman-compose": docker,
  "kubectl oc": (call) =>
    kubectlVerbs({
      ...call,
      args: call.args.flatMap((arg) => (/^[\w,./]+$/.test(arg) ? arg.replace(/secrets?/gi, "secret").split(",") : arg)),
    }),
  "helm helmfile": table(
    [
      [REMOTE, "install|upgrade|uninstall|delete|rollback|push|apply|sync|destroy|test"],
      [SECRETS, "get values|all|manifest, registry login"],
      [OTHER, "--post-renderer|--kubeconfig"],
      [READS, "list|ls|status|history|show|search|version, repo list"],
      [ROUTINE, "lint|template|package, dependency|dep"],
    ],
    `${CLUSTER_VALUED} -e`,
  ),
  kustomize: table([
    [OTHER, "--enable-exec|--enable-alpha-plugins"],
    [ROUTINE, "build"],
  ]),
  "kind minikube k3d colima vagrant limactl multipass": table([
    [DESTROYS, "...delete|destroy|purge"],
    [READS, "status|list|version, get clusters|nodes"],
  ]),
};
