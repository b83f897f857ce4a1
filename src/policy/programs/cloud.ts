import { OTHER, READS, REMOTE, ROUTINE, SECRETS } from "../finding.js";
import { byVerb, CLOUD_VALUED } from "./cloud-verbs.js";
import { always, type Family } from "./program.js";
import { table } from "./table.js";

export const cloud: Family = {
  "aws gcloud gsutil az doctl heroku fly flyctl vercel netlify railway wrangler firebase eksctl hcloud linode-cli":
    byVerb,
  "s3cmd rclone argocd flux nomad consul eb amplify eas stripe pscale neonctl turso kamal skaffold modal bq oci auth0":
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
      [ROUTINE, "synth|build|validate|ls|list"],
    ],
    CLOUD_VALUED,
  ),
  "ansible ansible-playbook salt cap": table([
    [OTHER, "--syntax-check|--list-hosts|--list-tasks|--list-tags"],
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
