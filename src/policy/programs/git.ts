import { CONTROLS, DISCARDS, OTHER, PUBLISHES, READS, REMOTE, ROUTINE, RUNS_CODE, SECRETS } from "../finding.js";
import { config } from "./git-config.js";
import { push } from "./git-push.js";
import { parseOptions } from "./options.js";
import { type Family, type Program, type ProgramCall, type ProgramEffect, uses } from "./program.js";
import { everyday, type Row, secretsIn, table } from "./table.js";

const HARMLESS_CONFIG =
  /^(?:color\.[\w.]+=\w+|core\.(?:quotepath=\w+|pager=cat|editor=true)|user\.(?:name|email)=.*|(?:advice|log|init)\.\w+=[\w-]+)$/i;
const TEXT_OPTIONS =
  "-m --message --grep --author --since --until --format --pretty --date -S -G --sort --contains --merged --no-merged --points-at";

const ROWS: readonly Row[] = [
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
    `reset --hard|--merge, clean, checkout -f|--force|-B|-p, switch -f|--force|--discard-changes|-C, restore -W|--worktree,
    branch -D|-M|-f|--force, stash drop|clear, filter-branch|filter-repo|prune|replace, reflog expire|delete, gc --prune, update-ref,
    worktree remove -f|--force, rm -f|--force, submodule deinit, read-tree --reset, checkout-index -f, lfs migrate|prune`,
  ],
  [SECRETS, "credential*"],
  [REMOTE, "send-email, svn dcommit, subtree push"],
  [CONTROLS, "remote set-url|remove|rm, maintenance start|register"],
  [ROUTINE, "restore -S|--staged"],
  [DISCARDS, "restore"],
  [
    OTHER,
    `commit --amend|--no-verify|-n, add -f|--force, branch -d|--delete|-m|-c|-C|--move|-u|--set-upstream-to|--unset-upstream|--edit-description, tag -d|--delete|-f|--force,
    fetch -f|--force|-P|--prune-tags, hash-object -w, symbolic-ref * *, symbolic-ref -d|--delete, fsck --lost-found, merge|rebase|pull -s|--strategy`,
  ],
  [
    READS,
    `status|log|diff|show|blame|annotate|grep|shortlog|describe|whatchanged|cherry|range-diff|show-branch|show-ref|version, $,
    rev-parse|rev-list|ls-files|ls-tree|ls-remote|cat-file|merge-base|name-rev|for-each-ref|count-objects|symbolic-ref|fsck,
    diff-tree|diff-index|diff-files|check-ignore|check-attr|verify-commit|verify-tag|hash-object|merge-tree, branch|tag $, branch|tag -l|--list, apply --check|--stat $`,
  ],
  [
    ROUTINE,
    "add|commit|fetch|switch|branch|init, checkout -b, stash $, stash push|save|pop|apply, reset $, reset HEAD, rm --cached",
  ],
];
const byRows = table(ROWS, TEXT_OPTIONS);
const SHOWS_NO_CONTENT = /^(?:check-ignore|check-attr|ls-files|ls-tree|status|rm|reset|restore)$/;

const gitProgram: Program = (call) => {
  const global = parseOptions(call.args, "-C -c --git-dir --work-tree --namespace", true);
  const [verb = "", ...rest] = global.operands;
  const plain =
    global.flags.every((flag) => /^(?:-[CcP]|--no-pager|--no-optional-locks)$/.test(flag)) &&
    global.values("-c").every((setting) => HARMLESS_CONFIG.test(setting));
  return [
    ...global.values("-C").map((folder) => ({ folder })),
    { spelling: ["git", ...global.operands].join(" ") },
    ...(global.values("-c").some((setting) => /^core\.hookspath/i.test(setting)) ? [CONTROLS] : []),
    ...subcommand(verb, rest, { ...call, args: global.operands }),
    ...(plain ? [] : [RUNS_CODE]),
  ];
};

function subcommand(verb: string, rest: readonly string[], call: ProgramCall): ProgramEffect[] {
  const options = parseOptions(rest, `${TEXT_OPTIONS} ${verb === "grep" ? "-e" : ""}`);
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
    const isFile = /^[./:]|\*|\.[a-z]\w*$|\/$/i.test(name) || call.exists(name.split("/")[0] ?? "");
    if (rest.includes("--") || operands.length > 1 || isFile || has("--pathspec-from-file")) return [DISCARDS];
    // A name without a dot may still be a file or a folder, whose changes would be lost.
    return [/^(?:src|lib|tests?|docs|app|Makefile|Dockerfile)(?:\/|$)/.test(name) ? OTHER : ROUTINE, { branch: name }];
  }
  const found = byRows(call).filter((effect) => !("use" in effect));
  const files =
    SHOWS_NO_CONTENT.test(verb) || (verb === "log" && !has("-p -u --patch"))
      ? []
      : operands.slice(verb === "grep" && !has("-e") ? 1 : 0);
  const effects: ProgramEffect[] = [
    ...found,
    ...secretsIn(files.map((file) => file.replace(/^[^:]*:/, ""))),
    { texts: values("-m --message") },
  ];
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
    [CONTROLS, "install|uninstall"],
  ]),
  husky: () => [CONTROLS],
};
