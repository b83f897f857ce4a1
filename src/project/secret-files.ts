// Which files hold credentials. Case is ignored, as it is on macOS.
import picomatch from "picomatch";
import { textOf } from "./disk.js";
import { isPattern, isTameGlob } from "./tree.js";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const SECRET = anyOf(
  /\/\.(?:ssh|aws|gnupg|kube|azure|oci|password-store|secrets?|1password)(?:\/|$)/,
  /\/\.config\/(?:gh|hub|gcloud|op|rclone|sops|doctl|glab-cli|github-copilot|configstore|stripe)(?:\/|$)/,
  /\/(?:Library\/(?:Keychains|Cookies)|\.local\/share\/keyrings|\.mozilla|Google\/Chrome|google-chrome)(?:\/|$)/,
  /\/(?:[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|s3cfg|boto|vault[-_](?:token|pass\w*)|htpasswd|dockercfg|envrc))$/,
  /\/(?:\.env(?:[._-][^/]*)?|[^/]*\.env|\.dev\.vars|\.terraformrc|\.\w+_history)$/,
  /\/(?:\.docker(?:\/config\.json)?|\.m2\/settings[^/]*|\.gradle\/gradle\.properties|\.fly\/config\.yml)$/,
  /\/(?:id_(?:rsa|dsa|ed25519|ecdsa)[\w-]*|ssh_host_\w+_key|kubeconfig(?:\.\w+)?|(?:auth|tokens?|sa-key|key)\.json|\.token)$/,
  /[/._-](?:credentials?|creds|secrets?)(?:\.[\w-]+)?\.(?:json|ya?ml|toml|txt|ini|xml|csv|properties|enc)$/,
  /\/(?:\.(?:git-)?credentials|\.(?:gem|cargo|config)\/(?:\w+\/)?credentials|credentials)$/,
  /\/(?:secrets?|credentials)\/[^/]+\.(?:json|ya?ml|toml|txt|ini|enc)$|\/gh\/hosts\.yml$/,
  /\/(?:service[-_]?account|client_secret|firebase-adminsdk)[^/]*\.json$/,
  /\.(?:pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|tfstate(?:\.backup)?|tfvars(?:\.json)?|kubeconfig|ovpn|publishsettings)$/,
  /\/(?:local\.settings\.json|appsettings\.(?:production|staging)\.json|\.sentryclirc|sentry\.properties|keystore\.properties|\.databrickscfg|rclone\.conf|wp-config\.php)$/,
  /\/(?:passwords?|api[-_]?keys?|recovery[-_]codes)\.(?:txt|csv|json|ya?ml)$|\/\.(?:msmtprc|authinfo|netlify\/config\.json)$/,
  /^(?:\/private)?\/etc\/(?:g?shadow|sudoers|master\.passwd|ssl\/private)|^\/proc\/.+\/(?:environ|mem)$|^(?:\/var)?\/run\/secrets/,
);
const NOT_SECRET =
  /[._-](?:example|sample|template|dist|defaults|schema)(?:\.\w+)?$|\.pub$|\/\.env\.d\.ts$|\/known_hosts$|\/(?:process|meta)\.env$/i;
/** What a pattern is tried on when it matches nothing that can be seen. */
const SECRET_NAMES = [
  ".env",
  ".env.local",
  ".ssh",
  ".aws",
  ".netrc",
  ".npmrc",
  ".git-credentials",
  "id_rsa",
  "id_ed25519",
];

export function isSecret(file: string): boolean {
  if (NOT_SECRET.test(file)) return false;
  return SECRET.test(file) || (isPattern(file) && file.split("/").some(mayMatchSecret));
}

function mayMatchSecret(pattern: string): boolean {
  if (!/^(?:\.|id_|\*+\.?env)/.test(pattern) || !isTameGlob(pattern) || !isPattern(pattern)) return false;
  return SECRET_NAMES.some((name) => picomatch.isMatch(name, pattern, { dot: true }));
}

/** Many projects keep a file with one of these names that holds only settings, a certificate or design tokens. */
const OFTEN_HARMLESS = /\/(?:\.npmrc|\.envrc|tokens\.json|[^/]+\.pem)$/;

/** Whether a file that a command only comes across is worth stopping for. */
export function holdsSecret(file: string): boolean {
  if (!isSecret(file)) return false;
  const text = OFTEN_HARMLESS.test(file) ? textOf(file) : undefined;
  if (text === undefined) return true;
  if (file.endsWith(".pem")) return text.includes("PRIVATE KEY");
  return /auth|token|pass|secret|key|:\/\/[^/\s]*@|[\w+/=-]{32}/i.test(text.replace(/^.*=\s*"?\$\{?\w+\}?"?$/gm, ""));
}
