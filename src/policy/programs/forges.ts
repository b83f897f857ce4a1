import { CONTROLS, DESTROYS, OTHER, PUBLISHES, READS, REMOTE, SECRETS } from "../finding.js";
import { parseOptions } from "./options.js";
import { type Family, type Program, uses } from "./program.js";
import { table } from "./table.js";

/** Any other first word may be an alias or an extension. */
const NOUNS =
  "pr|mr|issue|repo|run|ci|workflow|release|auth|label|alias|extension|cache|gist|project|ruleset|secret|variable";

const subcommands = table(
  [
    [SECRETS, "auth token, auth status -t|--show-token, config get *token, variable get|export|list"],
    [OTHER, "* --web|-w, release download"],
    [READS, `${NOUNS} view|list|ls|status|diff|checks|watch|trace, search|status|version`],
    [
      PUBLISHES,
      "pr|mr merge, pr review -a|--approve, mr approve, release create|upload|edit, workflow|ci run, gist|repo create",
    ],
    [DESTROYS, "* delete|delete-asset"],
    [
      REMOTE,
      "repo edit|rename|archive|transfer|sync|deploy-key, secret|variable|ssh-key|gpg-key, workflow enable|disable, issue transfer, pr close -d|--delete-branch",
    ],
    [CONTROLS, "auth, alias set|import, extension install|upgrade, config set"],
  ],
  "-R --repo -q --jq -t --title -b --body --json --template --search -F --body-file",
);

const forge: Program = (call) => {
  const { operands, has, values } = parseOptions(
    call.args,
    "-X -f -F -H -q -t --method --field --raw-field --header --jq --input --template --body-file",
  );
  if (values("-q --jq").some((filter) => /(?<![\w.])env\b|\$ENV/.test(filter)) || (operands[0] === "auth" && has("-t")))
    return [SECRETS];
  if (operands[0] !== "api") return [...subcommands(call), ...uses("read", values("-F --body-file"))];
  const [, endpoint = ""] = operands;
  const fields = values("-f -F --field --raw-field");
  const files = uses("read", [...values("--input"), ...fields.flatMap((field) => /=@(.*)/.exec(field)?.[1] ?? [])]);
  const method = values("-X --method").at(-1)?.toUpperCase() ?? (fields.length > 0 || has("--input") ? "POST" : "GET");
  const queries = endpoint === "graphql" && files.length === 0 && !fields.some((field) => /\bmutation\b/.test(field));
  if (method === "GET" || queries)
    return [endpoint.includes("://") || has("--hostname") || files.length > 0 ? OTHER : READS, ...files];
  const comments =
    method === "POST" &&
    (/\/(?:comments|replies|reactions)$/.test(endpoint) || /resolveReviewThread|Reply/.test(fields.join()));
  return [comments ? OTHER : REMOTE, ...files];
};

export const forges: Family = { "gh glab": forge };
