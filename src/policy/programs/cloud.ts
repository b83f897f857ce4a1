import { DESTROYS, OTHER, PUBLISHES, READS, REMOTE, type RiskFinding, ROUTINE, SECRETS } from "../finding.js";
import { isDryRun } from "./alarms.js";
import { destroysData } from "./inline-code.js";
import { parseOptions } from "./options.js";
import { always, type Family, type Program, uses } from "./program.js";
import { secretsIn, table } from "./table.js";

const VALUED =
  "-a -p -n -g -o -e -s --app --profile --region --project --output --query --name --resource-group --zone --format --endpoint-url --env --stage --context";
const LOOKS =
  /^(?:list|ls|describe|get|show|status|info|logs?|tail|whoami|version|view|inspect|head|filter|lookup|search|read|history|ps|releases|du|stat|help)(?:-|$)/;
const CHANGES =
  /^(?:create|delete|destroy|remove|rm|rb|mb|mv|cp|sync|rsync|put|set|unset|add|update|upgrade|modify|edit|patch|apply|deploy|redeploy|publish|promote|release|rollback|up|down|scale|resize|restart|reboot|start|stop|terminate|kill|run|invoke|exec|execute|submit|send|attach|detach|associate|disassociate|authorize|revoke|register|deregister|enable|disable|import|restore|reset|purge|rotate|change|batch|cancel|deallocate|upload|push|ssh|copy|move|swap|suspend|schedule|drain|on|off|prune|reconcile|transact)(?:-|$)/;
const SECRET_WORDS =
  /(?:get|print|access|show|list|create|export)-(?:[a-z]+-){0,2}(?:secret|token|password|credentials?|key)|with-decryption|\b(?:decrypt|assume-role|(?:secrets?|versions) (?:access|show|get|download|reveal)|keys list|auth[ :]token|env[ :](?:pull|get|list)|configure get|config(?::get)?$|variables$|credentials?(?: show|:))/;

/** These tools have hundreds of subcommands, and name them alike. */
const byVerb: Program = ({ name, args }) => {
  const { operands, flags, has } = parseOptions(args, VALUED);
  const path = operands.slice(0, name === "aws" ? 2 : 5);
  const words = path
    .flatMap((operand) => operand.split(":"))
    .filter((word, at) => !(at === 0 && word === "run" && name === "gcloud"));
  const lists = /^(?:list-secrets|list-access-keys|list-keys|describe-\S+)$/.test(words[1] ?? "") && name === "aws";
  if (!lists && (SECRET_WORDS.test(path.join(" ")) || flags.includes("--with-decryption"))) return [SECRETS];
  if (destroysData(args.join(" "))) return [DESTROYS];
  const downloads =
    words.includes("cp") && /^\w+:\/\//.test(operands.at(-2) ?? "") && !/^\w+:\/\//.test(operands.at(-1) ?? "");
  if (downloads) return [OTHER, ...uses("write", operands.slice(-1)), ...secretsIn(args)];
  const verb = words.find((word) => LOOKS.test(word) || CHANGES.test(word));
  if (has("--local") || isDryRun(args)) return [OTHER];
  if (has("--prod") && !words.includes("build")) return [PUBLISHES];
  if (verb === undefined) return [name === "vercel" && words.length === 0 ? PUBLISHES : OTHER];
  if (CHANGES.test(verb)) return [REMOTE];
  // A later verb may be the real one, and some commands that get a thing also write it to a file.
  const unsure =
    words.some((word) => CHANGES.test(word)) ||
    has("--endpoint-url") ||
    /^get-(?:object|function|parameter)/.test(verb) ||
    (name === "aws" && verb.startsWith("get-") && operands.length > 2);
  const finding: RiskFinding = unsure ? OTHER : READS;
  return [finding, ...secretsIn(args)];
};

export const cloud: Family = {
  "aws gcloud gsutil az doctl heroku fly flyctl vercel netlify railway wrangler firebase eksctl hcloud linode-cli":
    byVerb,
  "s3cmd rclone argocd flux nomad consul eb amplify eas stripe pscale neonctl turso kamal skaffold modal bq oci":
    byVerb,
  "terraform tofu terragrunt cdktf": table([
    [
      REMOTE,
      "...apply|destroy|deploy|import|taint|untaint|force-unlock|refresh|apply-all|destroy-all, state rm|mv|push|replace-provider, workspace delete, init -migrate-state|-force-copy",
    ],
    [SECRETS, "state pull, output -raw|-json, login"],
    [READS, "version|graph, providers $, state|workspace list, workspace show"],
    [ROUTINE, "fmt|validate"],
  ]),
  "cdk pulumi sam serverless sls sst": table(
    [
      [SECRETS, "--show-secrets, secret|secrets"],
      [
        REMOTE,
        "deploy|destroy|up|update|remove|delete|bootstrap|sync|rollback|import|watch|publish|refresh|cancel, stack rm|import, state",
      ],
      [ROUTINE, "synth|build|validate|package|ls|list"],
    ],
    VALUED,
  ),
  "ansible ansible-playbook salt cap": table([
    [OTHER, "--syntax-check|--list-hosts|--list-tasks"],
    [REMOTE, ""],
  ]),
  packer: table([
    [ROUTINE, "fmt|validate"],
    [REMOTE, "build"],
  ]),
  "vault op bw pass gopass sops doppler infisical ansible-vault secret-tool keyring lpass": table([
    [OTHER, "status|version|whoami"],
    [SECRETS, ""],
  ]),
  "sendmail mail mutt": always(REMOTE),
};
