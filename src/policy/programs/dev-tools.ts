// Test runners, compilers, linters and formatters.
import { kindOf, realPathFrom } from "../../project/disk.js";
import { wordSet, wordsIn } from "../../text/word-set.js";
import { OTHER, PUBLISHES, READS, ROUTINE } from "../finding.js";
import { everyday } from "./everyday.js";
import type { Family, Program } from "./program.js";
import { table } from "./table.js";

const PYTHON_TOOLS = `
  pytest mypy pyright basedpyright ty ruff black isort flake8 pylint bandit autopep8 yapf pyflakes pycodestyle vulture
  codespell yamllint sqlfluff`;
const FORMATTERS = wordSet("black isort rustfmt stylua swiftformat scalafmt pint format fmt fix");

const works: Program = ({ name, args }) => {
  // These options fetch packages or set up hooks.
  const more = args.some((arg) => /^(?:--install-types|--init|init|install)(?:=|$)/.test(arg));
  const rewrites =
    [name, args[0] ?? ""].some((word) => FORMATTERS.has(word)) ||
    args.some((arg) => /^(?:-[wi]|--write|--fix|--in-place)$/.test(arg));
  const named = (folder: string): string[] =>
    args.map((arg) => realPathFrom(folder, arg)).filter((file) => kindOf(file) === "file");
  return [...everyday(more ? OTHER : ROUTINE, args), ...(rewrites ? [{ alsoOverwrites: named }] : [])];
};
const only = (list: string): Program =>
  table([
    [PUBLISHES, "deploy|publish|gh-deploy"],
    [ROUTINE, list],
  ]);

export const devTools: Family = {
  "jest vitest mocha ava tap jasmine karma tsc tsgo vue-tsc svelte-check eslint prettier biome oxlint stylelint": works,
  "knip depcheck madge markdownlint markdownlint-cli2 cspell dprint esbuild rollup webpack tsup swc babel typedoc":
    works,
  "publint attw tailwindcss postcss sass graphql-codegen lint-staged commitlint size-limit tsc-alias tsdown unbuild xo standard tsd":
    works,
  [`${PYTHON_TOOLS} py.test unittest sphinx-build`]: works,
  "gofmt goimports gofumpt staticcheck golint govulncheck gosec errcheck revive mockgen stringer rustfmt rustc": works,
  "javac kotlinc ktlint detekt google-java-format scalafmt swiftlint swiftformat swiftc rspec rubocop standardrb":
    works,
  "phpunit pest phpstan psalm phpcs php-cs-fixer pint gcc g++ cc c++ clang clang++ clang-format clang-tidy ctest":
    works,
  "shellcheck shfmt actionlint hadolint tflint taplo typos bats protoc stylua luacheck": works,
  "vite next nuxt nuxi astro remix gatsby parcel ng react-scripts storybook": only(
    "build|lint|check|typecheck|test|generate",
  ),
  // These empty the folder into which they build.
  "mkdocs docusaurus jekyll": (call) =>
    call.args[0] === "build"
      ? everyday(
          ROUTINE,
          call.args.map((arg) => (arg === "-d" ? "--destination" : arg)),
          true,
        )
      : only("check")(call),
  // It empties the folder that --output names.
  playwright: (call) => (call.args[0] === "test" ? everyday(ROUTINE, call.args, true) : only("test")(call)),
  "patch-package": ({ args }) => [args.length === 0 ? ROUTINE : OTHER],
  cypress: only("run"),
  "golangci-lint": table([
    [READS, "version|linters|help"],
    [ROUTINE, "run|fmt, config verify"],
  ]),
  "buf sqlc templ swag": table([
    [PUBLISHES, "push"],
    [ROUTINE, "lint|format|fmt|generate|build|breaking|vet|compile"],
  ]),
  coverage: (call) => {
    const [verb, flag, module = "", ...rest] = call.args;
    if (verb === "run" && flag === "-m") return [{ run: ["python", "-m", module, ...rest] }];
    return only("report|html|xml|json|combine")(call);
  },
};

const DEV_TOOLS = wordSet(`${Object.keys(devTools).join(" ")} prisma turbo nx tox nox pre-commit`);

/** Whether a package of this name is the tool of this name. Of `npx cat`, that is not known. */
export const isDevTool = (name: string): boolean => DEV_TOOLS.has(name);
export const isPythonTool = (name: string): boolean =>
  wordsIn(`${PYTHON_TOOLS} coverage tox nox pre-commit mkdocs`).includes(name);
