import { namesIn } from "../../project/disk.js";
import { wordSet } from "../../text/word-set.js";
import {
  BOOKKEEPING,
  CONTROLS,
  DISCARDS,
  OTHER,
  PUBLISHES,
  READS,
  REMOTE,
  type RiskFinding,
  ROUTINE,
  RUNS_CODE,
  SECRETS,
  unknown,
} from "../finding.js";
import { everyday } from "./everyday.js";
import { config } from "./git-config.js";
import { effectsOnProject } from "./git-project.js";
import { push } from "./git-push.js";
import { type Options, parseOptions } from "./options.js";
import { type Family, type Program, type ProgramCall, type ProgramEffect, uses } from "./program.js";
import { type SubcommandRow, secretsIn, table } from "./table.js";

const HARMLESS_CONFIG =
  /^(?:color\.[\w.]+=\w+|core\.(?:quotepath=\w+|pager=cat|editor=true)|user\.(?:name|email)=.*|(?:advice|log|init)\.\w+=[\w-]+)$/i;
const TEXT_OPTIONS =
  "-m --message --grep --author --since --until --format --pretty --date --sort --contains --merged --no-merged --points-at";

/** The hooks are those of the project's own settings, which are control files. */
const INSTALLS_HOOKS: RiskFinding = { ...CONTROLS, code: "installs-hooks" };

const ROWS: readonly SubcommandRow[] = [
  [
    RUNS_CODE,
    "* --ext-diff|--upload-pack|--receive-pack|--exec|--open-files-in-pager|--output, grep -O, rebase -x, ls-remote|fetch ...*:*, ls-remote -u",
  ],
  [
    READS,
    "clean -n|--dry-run, stash list|show, worktree list, remote $, remote show|get-url, reflog $, reflog show|HEAD, submodule $, submodule status, notes list|show, lfs ls-files|status, bisect log",
  ],
  [
    DISCARDS,
    `reset --hard|--merge, clean, checkout -f|--force|-B|-p, switch -f|--force|--discard-changes|-C|--force-create, restore -W|--worktree,
    branch -D|-M|-f|--force, stash drop|clear, filter-branch|filter-repo|prune|replace, reflog expire|delete, gc --prune, update-ref,
    worktree remove -f|--force, rm -f|--force, submodule deinit, read-tree --reset, checkout-index -f, lfs migrate|prune`,
  ],
  [SECRETS, "credential*"],
  [REMOTE, "send-email, svn dcommit, subtree push"],
  [CONTROLS, "remote set-url|remove|rm, maintenance start|register"],
  [BOOKKEEPING, "restore -S|--staged"],
  [DISCARDS, "restore"],
  [
    OTHER,
    `commit --amend|--no-verify|-n, add -f|--force, branch -d|--delete|-m|-c|-C|--move|-u|--set-upstream-to|--unset-upstream|--edit-description, tag -d|--delete|-f|--force,
    fetch -f|--force|-P|--prune-tags, hash-object -w, apply --apply, help -w|--web, symbolic-ref * *, symbolic-ref -d|--delete, fsck --lost-found, merge|rebase|pull -s|--strategy`,
  ],
  [
    READS,
    `status|log|diff|show|blame|annotate|grep|shortlog|describe|whatchanged|cherry|range-diff|show-branch|show-ref|version|help, $,
    rev-parse|rev-list|ls-files|ls-tree|ls-remote|cat-file|merge-base|name-rev|for-each-ref|count-objects|symbolic-ref|fsck,
    diff-tree|diff-index|diff-files|check-ignore|check-attr|verify-commit|verify-tag|hash-object|merge-tree, branch|tag $, branch|tag -l|--list, apply --check|--stat|--numstat`,
  ],
  [ROUTINE, "init"],
  [
    BOOKKEEPING,
    "add|commit|fetch|switch|branch, checkout -b, stash $, stash push|save|pop|apply, reset $, reset HEAD, rm --cached",
  ],
];
/** Where git writes, an option that is not listed here may do anything. */
const PLAIN_OPTIONS: Record<string, string> = {
  add: "-A -u -N -v -n --all --update --intent-to-add --verbose --dry-run --renormalize --ignore-errors --chmod",
  commit: `-m -a -F -q -v -s -S -o -i -C --message --all --file --quiet --verbose --signoff --gpg-sign --no-gpg-sign --only
    --include --allow-empty --author --date --fixup --squash --trailer --no-edit --dry-run --cleanup --reuse-message`,
  fetch:
    "-p -q -v -t -n -j --all --prune --quiet --verbose --tags --no-tags --depth --deepen --unshallow --dry-run --jobs --filter",
  switch: "-c -d -t -q --create --detach --track --no-track --quiet --guess --no-guess",
  checkout: "-b -t -q --track --no-track --detach --quiet --guess --no-guess",
  branch: `-a -r -v -q -t -l -i --all --remotes --verbose --quiet --track --no-track --list --show-current --contains --no-contains
    --merged --no-merged --points-at --sort --format --color --no-color --column`,
  stash: "-m -u -k -q -S --message --include-untracked --keep-index --no-keep-index --staged --quiet --index",
  reset: "-q -N --soft --mixed --quiet",
  restore: "-S -q -s --staged --quiet --source",
  rm: "-r -q --cached --quiet --ignore-unmatch",
};
const SHOWS_NO_CONTENT = wordSet("check-ignore check-attr ls-files ls-tree status rm reset restore");
const SHOWS_FILES = wordSet(
  "show diff log grep blame annotate cat-file whatchanged diff-tree diff-index diff-files range-diff stash",
);

function valuedFor(verb: string): string {
  const own = { grep: "-e -f -A -B -C", restore: "-s --source", commit: "-F -C -t --file --trailer --fixup --squash" };
  const searchesHistory = SHOWS_FILES.has(verb) && verb !== "stash" && verb !== "grep";
  // For these, -m is a flag: it moves a branch or merges.
  const texts = /^(?:branch|checkout|switch|restore)$/.test(verb) ? TEXT_OPTIONS.replace("-m ", "") : TEXT_OPTIONS;
  return `${texts} ${searchesHistory ? "-S -G" : (new Map(Object.entries(own)).get(verb) ?? "")}`;
}

/** Bookkeeping stays so only with options that are known. */
function withKnownOptions(effect: ProgramEffect, verb: string, { flags }: Options): ProgramEffect {
  if (!("code" in effect) || effect.code !== "bookkeeping") return effect;
  const known = wordSet(PLAIN_OPTIONS[verb] ?? "");
  const strange = flags.find((flag) => /^-[a-zA-Z]$|^--/.test(flag) && !known.has(flag));
  return strange ? unknown(`has the option ${strange.slice(0, 40)}, which is not known`) : effect;
}

const gitProgram: Program = (call) => {
  const global = parseOptions(call.args, "-C -c --git-dir --work-tree --namespace", true);
  const [verb = "", ...rest] = global.operands;
  const options = parseOptions(rest, valuedFor(verb));
  const plain =
    global.flags.every((flag) => /^(?:-[CcP]|-C.+|--no-pager|--no-optional-locks)$/.test(flag)) &&
    global.values("-c").every((setting) => HARMLESS_CONFIG.test(setting));
  return [
    ...global.values("-C").map((folder) => ({ folder })),
    { spelling: ["git", ...global.operands].join(" ") },
    ...(global.values("-c").some((setting) => /^core\.hookspath/i.test(setting)) ? [CONTROLS] : []),
    ...subcommand(verb, rest, options, { ...call, args: global.operands }).map((effect) =>
      withKnownOptions(effect, verb, options),
    ),
    ...effectsOnProject(verb, options),
    ...(plain ? [] : [RUNS_CODE]),
  ];
};

function subcommand(verb: string, rest: readonly string[], options: Options, call: ProgramCall): ProgramEffect[] {
  const { operands, has, values } = options;
  if (verb === "push") return push(rest, call);
  if (verb === "config") return config(rest);
  if (verb === "mv") return [ROUTINE, { run: ["mv", ...rest] }];
  if (verb === "submodule" && rest.includes("foreach"))
    return [
      OTHER,
      {
        script: rest
          .slice(rest.indexOf("foreach") + 1)
          .filter((arg) => arg !== "--recursive")
          .join(" "),
      },
    ];
  const [name = ""] = operands;
  if (verb === "checkout" && !has("-b -t --track --detach --orphan -f --force -B -p")) {
    if (has("--ours --theirs")) return [OTHER];
    const isFile = /^[./:]|\*|\.[a-z]\w*$|\/$/i.test(name);
    if (rest.includes("--") || operands.length > 1 || isFile || has("--pathspec-from-file")) return [DISCARDS];
    // A name without a dot may still be a file or a folder, whose changes would be lost.
    const unsure = /^(?:src|lib|tests?|docs|app|Makefile|Dockerfile)(?:\/|$)/.test(name);
    const exists = (folder: string): boolean => namesIn(folder).includes(name.split("/")[0] ?? "");
    return [
      { inFolder: (folder) => (exists(folder) ? [DISCARDS] : []) },
      unsure ? OTHER : BOOKKEEPING,
      { branch: name },
    ];
  }
  const found = table(ROWS, valuedFor(verb), false)(call);
  const files =
    SHOWS_NO_CONTENT.has(verb) || (verb === "log" && !has("-p -u --patch"))
      ? []
      : operands.slice(verb === "grep" && !has("-e") ? 1 : 0);
  const effects: ProgramEffect[] = [
    ...found,
    ...secretsIn(files.map((file) => file.replace(/^[^:]*:/, ""))),
    { texts: values("-m --message") },
  ];
  if (SHOWS_FILES.has(verb)) effects.push({ use: "read", path: "." });
  // A refspec with a plus moves a ref by force.
  if (verb === "fetch" && operands.some((operand) => operand.startsWith("+"))) effects.push(OTHER);
  if (verb === "commit") effects.push(...uses("read", parseOptions(rest, "-m -F -t --file").values("-F -t --file")));
  if (verb === "init") effects.push(...everyday(has("--template") ? RUNS_CODE : ROUTINE, rest));
  if (verb === "rm" && !has("--cached")) effects.push(...uses("write", operands));
  if (/^(?:diff|grep|blame)$/.test(verb)) effects.push(...uses("search", [...files, ...values("--contents")]));
  if (/^(?:switch|checkout)$/.test(verb) && name) effects.push({ branch: name });
  if (verb === "ls-files" || (verb === "diff" && has("--name-only")))
    effects.push({ output: { files: verb === "ls-files" && name ? operands : ["./**"] } });
  return [...effects, ...uses("write", values("--output"))];
}

export const git: Family = {
  git: gitProgram,
  jj: table([
    [OTHER, "--config|--config-toml|--config-file|--tool"],
    [READS, "log|status|st|diff|show|root|evolog, $, bookmark|op|file|workspace list|log|show, git remote list"],
    [DISCARDS, "abandon|restore, op restore|abandon"],
    [PUBLISHES, "git push ...main|master, git push --all"],
  ]),
  "hg svn": table([
    [OTHER, "--config|--diff-cmd"],
    [READS, "status|st|log|diff|info|blame"],
    [DISCARDS, "revert|purge|strip, update -C|--clean"],
    [PUBLISHES, "push"],
  ]),
  "pre-commit pre_commit lefthook prek": table([
    [ROUTINE, "run"],
    [INSTALLS_HOOKS, "install $"],
    [CONTROLS, "install|uninstall"],
  ]),
  "husky simple-git-hooks": ({ args }) => [/^(?:install)?$/.test(args.join()) ? INSTALLS_HOOKS : CONTROLS],
};
