import { wordSet } from "../../text/word-set.js";
import type { SearchReach } from "../files/search.js";
import { READS, RUNS_CODE } from "../finding.js";
import { below } from "./find.js";
import { type Options, parseOptions } from "./options.js";
import { type Program, searches, uses } from "./program.js";

const VALUED =
  "-e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir --max-count --context --after-context --before-context";
const RIPGREP_VALUED =
  "-g -t -T -j -M -r -d -E --glob --iglob --type --type-not --type-add --replace --max-depth --sort --color --max-columns";
/** The types of ripgrep that hold only source files. */
const SOURCE_TYPES = wordSet(`
  c cpp csharp css dart elixir go haskell html java js kotlin lua markdown md py python ruby rust scala svelte swift ts
  typescript vue zig`);

export const searchesText: Program = ({ name, args, input }) => {
  const isGrep = name.endsWith("grep");
  const options = parseOptions(args, `${VALUED} ${isGrep ? "-d" : RIPGREP_VALUED}`);
  const { operands, has, values } = options;
  if (has("--pre --hostname-bin --pager")) return [RUNS_CODE];
  const namesOnly = !isGrep && args.includes("--files");
  const given = operands.slice(has("-e -f --regexp --file") || namesOnly ? 0 : 1);
  const descends = !isGrep || has("-r -R -d --recursive --directories --dereference-recursive");
  const paths = given.length === 0 && descends && (isGrep || !input) ? ["."] : given;
  const globs = values("--include -g --glob --iglob").filter((glob) => !glob.startsWith("!"));
  const lists = namesOnly || has("-l --files-with-matches");
  const listed = paths.flatMap((path) => (globs.length > 0 ? globs : ["**"]).map((glob) => below(path, glob)));
  const output = lists ? { files: listed } : paths.length === 0 && !has("-o -n -c -b -H") ? input : undefined;
  const types = values("-t --type");
  const onlySources =
    name === "rg" &&
    types.length > 0 &&
    types.every((type) => SOURCE_TYPES.has(type)) &&
    !has("--type-add -g --glob --iglob");
  const showsLines = !lists && !has("-c -q --count --quiet --files-without-match");
  const reach = descends && showsLines && !onlySources ? reachOf(name, options, globs) : undefined;
  const read = [
    ...(reach ? searches(paths, reach) : uses("search", paths)),
    ...uses(
      "search",
      globs.map((glob) => glob.replaceAll("**", "*")),
    ),
    ...uses("read", values("-f --file")),
  ];
  return [READS, ...(namesOnly ? [] : read), ...(output ? [{ output }] : [])];
};

function reachOf(name: string, { flags, has, values }: Options, include: readonly string[]): SearchReach {
  if (name.endsWith("grep") || name === "ack") {
    const followsLinks = has("-R -S --dereference-recursive --follow");
    return {
      hidden: true,
      ignored: true,
      followsLinks,
      include,
      exclude: values("--exclude"),
      excludeFolders: values("--exclude-dir"),
    };
  }
  const unrestricted = flags.filter((flag) => flag === "-u" || flag === "--unrestricted").length;
  const exclude = values("-g --glob --iglob").flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  // A glob or a type that fits a file brings it in, even if it is hidden. A glob also brings in an ignored one.
  return {
    hidden: unrestricted > (name === "rg" ? 1 : 0) || has("-. -t --hidden --type") || include.length > 0,
    ignored:
      unrestricted > 0 ||
      flags.some((flag) => /^--no-ignore|^--skip-vcs/.test(flag)) ||
      include.length > 0 ||
      (name === "ag" && has("-U -a")),
    followsLinks: has(name === "rg" ? "-L --follow" : "-f --follow"),
    include,
    exclude,
    excludeFolders: exclude.map((glob) => glob.replace(/\/(?:\*\*)?$/, "")),
  };
}
