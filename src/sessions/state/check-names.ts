// Which commands test, build or lint a project.
import { wordSet } from "../../text/word-set.js";

/** Programs that check whatever their arguments are. */
const CHECKERS =
  wordSet(`biome ctest eslint golangci-lint jest mocha mypy ninja phpunit pyright pytest rspec ruff tox tsc
  vitest xcodebuild`);
/** Programs that check when one of their first arguments says so. */
const RUNNERS =
  wordSet(`bazel bun bundle bunx cargo cmake composer dart deno dotnet flutter go gradle gradlew just make mise
  mix mvn mvnw node npm npx nx playwright pnpm poetry python python3 rake sbt swift task turbo uv yarn zig`);
const CHECK_WORDS = wordSet("build check ci clippy compile lint test tests typecheck unittest verify vet");
/** With one of these, a runner does something else. */
const OTHER_WORK = wordSet("add install -c -e -p");
const ONLY_ASKS = wordSet("--help --version version");
/** Words between a runner and what it runs. */
const LINKS = wordSet("-- -m exec run");

/** The first words of a simple command that is a check, by which its runs with other arguments are known as one. */
export function checkNameOf(command: string): string | undefined {
  const [first = "", ...words] = command.split(" ");
  const program = first.replace(/^.*\//, "");
  if (words.some((word) => ONLY_ASKS.has(word))) return undefined;
  const at = words.findIndex((word) => !LINKS.has(word));
  const [target = "", next = ""] = words.slice(Math.max(0, at));
  const namesCheck = (word: string): boolean => word.split(/[:_./-]/).some((part) => CHECK_WORDS.has(part));
  if (CHECKERS.has(program) || (program.endsWith(".sh") && namesCheck(program))) return first;
  if (!RUNNERS.has(program) || words.slice(0, 3).some((word) => OTHER_WORK.has(word))) return undefined;
  if (program === "npm" && words[0] === "ci") return undefined;
  if (program === "make" && words.length === 0) return first;
  if (CHECKERS.has(target) || namesCheck(target)) return [first, ...words.slice(0, at + 1)].join(" ");
  return CHECK_WORDS.has(next) && !/[./]/.test(target) ? [first, ...words.slice(0, at + 2)].join(" ") : undefined;
}
