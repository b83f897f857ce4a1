// What a path says of a file. Case is ignored, as it is on macOS.
import { agents } from "../../agents/index.js";
import { wordSet, wordsIn } from "../../text/word-set.js";
import { wildcardMatch } from "../wildcard.js";

/** Files that run by themselves later. Each glob is matched against the end of a path. */
const RUNS_LATER = `
  .git/** .gitconfig .gitmodules .githooks/** .husky/** .pre-commit-config.y*ml lefthook*.y*ml .lefthook* .hg/hgrc .jj/**
  .github/workflows/** .github/actions/** .github/CODEOWNERS CODEOWNERS .gitlab-ci.yml .gitlab/ci/** .circleci/**
  .buildkite/** .travis.yml .drone.yml .woodpecker* .woodpecker/** .forgejo/** .gitea/** Jenkinsfile* azure-pipelines*.yml
  bitbucket-pipelines.yml cloudbuild.y*ml buildspec.yml .vscode/tasks.json .vscode/settings.json .vscode/mcp.json
  .zed/settings.json .zed/tasks.json .devcontainer/** .devcontainer.json .bashrc .bash_profile .bash_login .bash_logout
  .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .tmux.conf .vimrc .exrc .nvim.lua .cargo/config* .yarnrc*
  .yarn/plugins/** .yarn/releases/** .pnpmfile.cjs .mvn/extensions.xml sitecustomize.py usercustomize.py .agents/skills/**
  Library/LaunchAgents/** watchmate/config.y*ml`;
const CONTROL_GLOBS = [...wordsIn(RUNS_LATER), ...agents.flatMap(({ controlFiles }) => controlFiles)].map((glob) =>
  glob.toLowerCase().split("/"),
);

/** Folders that a build or an install makes again, wherever they are. */
const REBUILT_ANYWHERE = wordSet(`
  node_modules __pycache__ deriveddata pods htmlcov test-results playwright-report storybook-static .next .nuxt .turbo
  .cache .parcel-cache .svelte-kit .vite .output .angular .astro .expo .docusaurus .nyc_output .dart_tool .venv .tox .nox
  .eggs .gradle .build .hypothesis`);
/** The same, unless they are inside a folder of sources. */
const REBUILT_OUTSIDE_SOURCES = wordSet("dist build _build out target obj coverage venv _site cdk.out");
const REBUILT_ENDINGS = wordSet("pyc pyo o class prof test tsbuildinfo ds_store eslintcache coverage");
/** What is usually thrown away, but may hold something that exists nowhere else. */
const SCRATCH_FOLDERS = wordSet("tmp temp vendor .terraform .ipynb_checkpoints");
const SCRATCH_ENDINGS = wordSet("log tmp bak orig rej swp out tgz");
const SOURCE_FOLDERS = wordSet("src lib docs scripts");
const SOURCE_ENDINGS = wordSet(`
  c h cc cpp hpp cs go rs java kt scala swift m py rb js jsx mjs cjs ts tsx mts cts vue svelte dart ex exs hs lua zig`);

/** Downloaded sources and toolchains: the parts of a home folder that hold nothing of the owner's own. */
const TOOLCHAINS = wordsIn(`
  .cargo/registry .cargo/git .cargo/bin .rustup .m2/repository .gradle/caches .gradle/wrapper .ivy2/cache .nvm .fnm .volta
  .bun/install .deno .pyenv .rbenv .rvm .gem/ruby .asdf/installs .sdkman/candidates .nuget/packages .pub-cache/hosted
  .npm/_npx .npm/_cacache .pnpm-store .yarn/berry/cache .hex/packages .opam .ghcup .cabal/packages .conda/envs .conda/pkgs
  .local/lib .local/share/mise/installs .local/share/uv/python .local/share/uv/tools .local/share/pnpm .local/share/fnm
  .cache/pip .cache/uv .cache/pypoetry .cache/go-build .cache/yarn .cache/pnpm .cache/deno .cache/node-gyp .cache/bazel
  .cache/ms-playwright .cache/coursier go/pkg sdk miniconda3 anaconda3 miniforge3 Android/Sdk Library/Android/sdk
  Library/Developer Library/pnpm Library/Python Library/Caches/pip Library/Caches/pypoetry Library/Caches/go-build
  Library/Caches/Yarn Library/Caches/Homebrew Library/Caches/ms-playwright .gitconfig`);

const endingOf = (file: string): string => /\.(\w+)$/.exec(file)?.[1]?.toLowerCase() ?? "";

/** Some agents keep their worktrees in their own folder, which does not make the files there settings. */
export function isControl(file: string): boolean {
  const names = file
    .toLowerCase()
    .replace(/^.*(?<!\.git)\/worktrees\/(?=[^/]+\/)/, "")
    .split("/");
  return CONTROL_GLOBS.some((glob) => {
    const parts = glob.at(-1) === "**" ? glob.slice(0, -1) : glob;
    const startsAt = (at: number): boolean => parts.every((part, more) => wildcardMatch(part, names[at + more] ?? ""));
    return parts === glob ? startsAt(names.length - parts.length) : names.some((_, at) => startsAt(at));
  });
}

/** A folder such as `.github`, which is not a control file but takes some along when it is moved or replaced. */
export function holdsControl(file: string): boolean {
  const name = file.slice(file.lastIndexOf("/") + 1).toLowerCase();
  return name.startsWith(".") && CONTROL_GLOBS.some((glob) => glob.length > 1 && glob[0] === name);
}

/** `inProject` starts with a slash at the project's root. */
export function isRebuilt(inProject: string): boolean {
  const names = inProject.toLowerCase().split("/");
  return (
    names.some((name) => REBUILT_ANYWHERE.has(name) || /\.egg-info$|^\.\w+_cache$/.test(name)) ||
    outsideSources(names).some((name) => REBUILT_OUTSIDE_SOURCES.has(name) || name.startsWith("cmake-build-")) ||
    REBUILT_ENDINGS.has(endingOf(inProject)) ||
    (/\/coverage\.\w+$/.test(inProject) && !isSource(inProject))
  );
}

export function isBuildOutput(inProject: string): boolean {
  return (
    isRebuilt(inProject) ||
    SCRATCH_ENDINGS.has(endingOf(inProject)) ||
    outsideSources(inProject.toLowerCase().split("/")).some((name) => SCRATCH_FOLDERS.has(name))
  );
}

function outsideSources(names: readonly string[]): readonly string[] {
  const first = names.findIndex((name) => SOURCE_FOLDERS.has(name));
  return first < 0 ? names : names.slice(0, first);
}

/** `inHome` starts with a slash at the home folder. An agent's plans and skills are its own to read. */
export function isToolchain(inHome: string): boolean {
  return (
    TOOLCHAINS.some((folder) => `${inHome}/`.startsWith(`/${folder}/`)) ||
    /\/(?:node_modules|site-packages)(?:\/|$)|^\/\.ssh\/[^/]+\.pub$/.test(inHome) ||
    (inHome.startsWith("/.") && inHome.endsWith(".md") && isControl(inHome))
  );
}

export const isSource = (file: string): boolean => SOURCE_ENDINGS.has(endingOf(file));
export const isDatabase = (file: string): boolean => /\.(?:db|sqlite3?|duckdb|rdb|mdb)$/i.test(file);
export const isStream = (file: string): boolean => /^\/dev\/(?:null|stdout|stderr|stdin|fd\/[012])$/.test(file);
export const isTemporary = (file: string): boolean =>
  /^(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)\/(?!\*+$|tmux-)./.test(file);
export const isSystem = (file: string): boolean =>
  /^(?:\/private)?\/(?:etc|usr(?!\/src\/)|s?bin|lib\w*|boot|dev|proc|sys|var\/(?:lib|spool|log|db)|opt\/homebrew|System|Library|Applications)(?:\/|$)/i.test(
    file,
  );
