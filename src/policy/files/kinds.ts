// What a path says of a file. Case is ignored, as it is on macOS.
import picomatch from "picomatch";
import { agents } from "../../agents/index.js";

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
  /\.(?:pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|tfstate(?:\.backup)?|tfvars|kubeconfig|ovpn)$/,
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

/** Files that run by themselves later. Each glob is matched against the end of a path. */
const RUNS_LATER = `
  .git/** .gitconfig .gitmodules .githooks/** .husky/** .pre-commit-config.y*ml lefthook*.y*ml .lefthook* .hg/hgrc .jj/**
  .github/workflows/** .github/actions/** .github/CODEOWNERS CODEOWNERS .gitlab-ci.yml .gitlab/ci/** .circleci/**
  .buildkite/** .travis.yml .drone.yml .woodpecker* .forgejo/** .gitea/** Jenkinsfile* azure-pipelines*.yml
  bitbucket-pipelines.yml cloudbuild.y*ml buildspec.yml .vscode/tasks.json .vscode/settings.json .vscode/mcp.json
  .devcontainer/** .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin
  .tmux.conf .vimrc .cargo/config* .yarnrc* .pnpmfile.cjs .mvn/extensions.xml sitecustomize.py .agents/skills/**
  Library/LaunchAgents/** watchmate/config.y*ml`;
const CONTROL_GLOBS = [...RUNS_LATER.trim().split(/\s+/), ...agents.flatMap(({ controlFiles }) => controlFiles)];
const matchesControl = picomatch(
  CONTROL_GLOBS.map((glob) => `**/${glob}`),
  { dot: true, nocase: true },
);
const CONTROL_FOLDERS = new Set(CONTROL_GLOBS.flatMap((glob) => /^\.[^/]+(?=\/)/.exec(glob) ?? []));

const BUILD_OUTPUT = anyOf(
  /\/(?:node_modules|__pycache__|DerivedData|Pods|htmlcov|test-results|playwright-report|storybook-static|[^/]+\.egg-info)(?:\/|$)/,
  /\/\.(?:next|nuxt|turbo|cache|parcel-cache|svelte-kit|vite|output|angular|astro|expo|docusaurus|nyc_output|dart_tool)(?:\/|$)/,
  /\/\.(?:venv|tox|nox|eggs|gradle|build|terraform|hypothesis|ipynb_checkpoints|\w+_cache)(?:\/|$)/,
  /^(?:(?!\/(?:src|lib|docs|scripts)\/).)*\/(?:dist|_?build|out|target|obj|coverage|te?mp|venv|vendor|_site|cdk\.out|cmake-build-\w+)(?:\/|$)/,
  /\.(?:pyc|pyo|o|class|log|tmp|bak|orig|rej|swp|out|prof|test|tsbuildinfo|tgz|DS_Store|eslintcache|coverage)$|\/coverage\.\w+$/,
);

export function isSecret(file: string): boolean {
  if (NOT_SECRET.test(file)) return false;
  return SECRET.test(file) || (/[*?[]/.test(file) && file.split("/").some(mayMatchSecret));
}

function mayMatchSecret(pattern: string): boolean {
  if (!/^(?:\.|id_|\*+\.?env)/.test(pattern) || !isTameGlob(pattern) || !/[*?[]/.test(pattern)) return false;
  return SECRET_NAMES.some((name) => picomatch.isMatch(name, pattern, { dot: true }));
}

/** Whether a name's pattern is simple enough to be matched in no time. */
export function isTameGlob(pattern: string): boolean {
  return pattern.length < 200 && pattern.split("*").length <= 4 && !/[(){}|\\!+@]/.test(pattern);
}

/** Some agents keep their worktrees in their own folder, which does not make the files there settings. */
export function isControl(file: string): boolean {
  return matchesControl(file.replace(/^.*(?<!\.git)\/worktrees\/(?=[^/]+\/)/i, "").replace(/^\//, ""));
}

/** A folder such as `.github`, which is not a control file but takes some along when it is moved or replaced. */
export function holdsControl(file: string): boolean {
  return CONTROL_FOLDERS.has(file.slice(file.lastIndexOf("/") + 1).toLowerCase());
}

/** `inProject` starts with a slash at the project's root. */
export const isBuildOutput = (inProject: string): boolean => BUILD_OUTPUT.test(inProject);
export const isDatabase = (file: string): boolean => /\.(?:db|sqlite3?|duckdb|rdb|mdb)$/i.test(file);
export const isStream = (file: string): boolean => /^\/dev\/(?:null|stdout|stderr|stdin|fd\/[012])$/.test(file);
export const isTemporary = (file: string): boolean =>
  /^(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)\/(?!\*+$|tmux-)./.test(file);
export const isSystem = (file: string): boolean =>
  /^(?:\/private)?\/(?:etc|usr(?!\/src\/)|s?bin|lib\w*|boot|dev|proc|sys|var\/(?:lib|spool|log|db)|opt\/homebrew|System|Library|Applications)(?:\/|$)/i.test(
    file,
  );
export const isWithin = (file: string, folder: string): boolean =>
  file === folder || file.startsWith(folder === "/" ? folder : `${folder}/`);
