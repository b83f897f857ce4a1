// Test runners, compilers, linters and formatters.
import { OTHER, PUBLISHES, READS, ROUTINE } from "../finding.js";
import { type Family, type Program, wordsIn } from "./program.js";
import { everyday, table } from "./table.js";

const works: Program = ({ args }) => {
  // These options delete a folder, fetch packages or set up hooks.
  const more = args.some((arg) => /^(?:--basetemp|--install-types|--init|init|install)(?:=|$)/.test(arg));
  return everyday(more ? OTHER : ROUTINE, args);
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
  "publint attw tailwindcss postcss sass graphql-codegen lint-staged commitlint size-limit": works,
  "pytest py.test unittest mypy pyright basedpyright ty ruff black isort flake8 pylint bandit autopep8 yapf": works,
  "pyflakes pycodestyle vulture codespell sphinx-build yamllint sqlfluff": works,
  "gofmt goimports gofumpt staticcheck golint govulncheck gosec errcheck revive mockgen stringer rustfmt rustc": works,
  "javac kotlinc ktlint detekt google-java-format scalafmt swiftlint swiftformat swiftc rspec rubocop standardrb":
    works,
  "phpunit pest phpstan psalm phpcs php-cs-fixer pint gcc g++ cc c++ clang clang++ clang-format clang-tidy ctest":
    works,
  "shellcheck shfmt actionlint hadolint tflint taplo typos bats protoc stylua luacheck": works,
  "vite next nuxt nuxi astro remix gatsby parcel ng react-scripts mkdocs docusaurus storybook jekyll": only(
    "build|lint|check|typecheck|test|generate",
  ),
  playwright: only("test"),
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

/** Whether a package of this name is the tool of this name. Of `npx cat`, that is not known. */
export function isDevTool(name: string): boolean {
  return [...Object.keys(devTools), "prisma turbo nx tox nox pre-commit"].some((names) =>
    wordsIn(names).includes(name),
  );
}
