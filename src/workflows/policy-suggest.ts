import type { Rule } from "../core/config/approvals.js";
import type { Context } from "../core/context.js";
import { assess, stepsOf } from "../policy/assess.js";
import { decide } from "../policy/decide.js";
import { ruleFinder } from "../policy/rules.js";
import { wildcardMatch } from "../policy/wildcard.js";
import { kindOf } from "../project/disk.js";
import { placeOf, type Workplace } from "../project/place.js";
import { findSessions, loggedCalls } from "../sessions/index.js";
import { describeError } from "../text/errors.js";
import { redact } from "../text/redact.js";
import { wordSet, wordsIn } from "../text/word-set.js";

export interface Suggestions {
  sessions: number;
  commands: number;
  /** How many `supervise` would have approved under the present config. */
  approved: number;
  high_risk: number;
  /** How many it would have approved with the suggested rules as well. */
  approved_with_rules: number;
  rules: { command: string; in: string; then: "approve"; times: number }[];
  warnings: string[];
}

interface Ran {
  command: string;
  place: Workplace;
}

const MAX_RULES = 10;
/** A rule for one of these, with any arguments, would approve any code at all. */
const WIDE_PROGRAMS = wordSet(`
  python pip node bun deno tsx ruby perl php java sh bash zsh dash fish ssh npx uv uvx rm cp mv ln sed awk find xargs env curl
  wget kill open tar docker git psql mysql sqlite3`);
const WIDE_VERBS = wordSet("run exec x dlx api install i add get push rebase compose -m");
/** With some arguments these are of high risk, which a rule would cover. */
const HAVE_HIGH_FORMS = ["rm", "cp", "mv", "kill", "curl", "wget", "docker", "gh api"].concat(
  wordsIn("push commit branch tag reset checkout rm stash worktree").map((verb) => `git ${verb}`),
);
/** How an agent hands in its work. A rule for `git push` covers neither a forced push nor one to a main branch. */
const HANDING_IN = ["git push*", "gh pr create*", "glab mr create*"];

/** Replays the commands in the owner's session logs against the policy. It writes nothing but the logs' cache. */
export async function suggestRules(sinceMs: number, context: Context): Promise<Suggestions> {
  const { ran, sessions, warnings } = await commandsSince(sinceMs, context);
  const actionOf = ({ command }: Ran) => ({ kind: "command", readings: [command] }) as const;
  const decided = (each: Ran, rules: Rule[]) =>
    decide(
      { effect: "allow_once", action: actionOf(each), place: each.place, unattended: true },
      { ...context.config, rules },
    );
  const left = ran.flatMap((each) => {
    const { then, by } = decided(each, context.config.rules);
    return then === "approve" ? [] : { ...each, by, high: assess(actionOf(each), each.place).level === "high" };
  });
  const open = left.filter(({ high, by }) => !high && by === "setting");
  const common = counted(open, (each) => patternsFor(each, context)).filter(({ times }) => times > 1);
  const rules = [...common.slice(0, MAX_RULES), ...handingIn(ran, context).slice(0, MAX_RULES)];
  const gained = open.filter((each) => decided(each, [...context.config.rules, ...rules]).then === "approve");
  const approved = ran.length - left.length;
  const high_risk = left.filter(({ high }) => high).length;
  return {
    sessions,
    commands: ran.length,
    approved,
    high_risk,
    approved_with_rules: approved + gained.length,
    rules,
    warnings,
  };
}

/** For each command of a line that is not known, its program and subcommands with a star after them. */
function patternsFor({ command, place }: Ran, { config }: Context): Set<string> {
  const finder = ruleFinder(config.rules, place);
  const steps = stepsOf({ kind: "command", readings: [command] }, place).filter(
    (step) =>
      step.findings.some(({ grade, needsOwnRule, subject }) => grade === "unknown" && !needsOwnRule && !subject) &&
      !finder.forCommand(step),
  );
  return new Set(
    steps.flatMap(({ commands, within }) => {
      // What stands in a script is covered by a rule for the command that runs the script.
      const [text = "", wrapper] = within ? commands.slice(-1) : commands;
      // The rule for a wrapper such as npx also covers what it runs.
      if (steps.some(({ commands }) => wrapper !== undefined && commands[0] === wrapper)) return [];
      const [head = ""] = /^[\w./@-]+(?: -m)?(?: [\w.@][\w./:@-]*(?= |$)){0,2}/.exec(text) ?? [];
      if (!head || isTooWide(head) || redact(head) !== head || HANDING_IN.some((rule) => wildcardMatch(rule, text)))
        return [];
      return head === text ? head : `${head} *`;
    }),
  );
}

function isTooWide(head: string): boolean {
  const [program = "", verb, more] = head.split(" ");
  if (HAVE_HIGH_FORMS.some((start) => `${head} `.startsWith(`${start} `))) return true;
  return verb === undefined
    ? WIDE_PROGRAMS.has(program.replace(/[\d.]+$/, "")) || WIDE_PROGRAMS.has(program)
    : !more && WIDE_VERBS.has(verb);
}

/** The rules for handing in work, in each project where an agent has done that and no rule speaks of it yet. */
function handingIn(ran: readonly Ran[], { config }: Context): Suggestions["rules"] {
  return counted(
    ran.filter(({ command }) => /\bpush\b|\b[pm]r create\b/.test(command)),
    ({ command, place }) => {
      const finder = ruleFinder(config.rules, place);
      const steps = stepsOf({ kind: "command", readings: [command] }, place).filter(
        (step) => !step.within && !finder.forCommand(step),
      );
      return HANDING_IN.filter((rule) => steps.some(({ commands: [text = ""] }) => wildcardMatch(rule, text)));
    },
  );
}

/** A rule for each pattern and project, the commonest first. */
function counted(ran: readonly Ran[], patternsOf: (each: Ran) => Iterable<string>): Suggestions["rules"] {
  const counts = new Map<string, Suggestions["rules"][number]>();
  for (const each of ran) {
    const {
      home,
      roots: [own],
      worktrees,
    } = each.place;
    // A rule for the main checkout also holds in its worktrees, which come and go.
    const root = worktrees.find((folder) => kindOf(`${folder}/.git`) === "folder") ?? own;
    if (!root) continue;
    const folder = root.startsWith(`${home}/`) ? `~${root.slice(home.length)}` : root;
    for (const command of patternsOf(each)) {
      const entry = counts.get(`${folder}\0${command}`) ?? { command, in: folder, then: "approve", times: 0 };
      counts.set(`${folder}\0${command}`, { ...entry, times: entry.times + 1 });
    }
  }
  return [...counts.values()].sort((a, b) => b.times - a.times);
}

async function commandsSince(
  sinceMs: number,
  context: Context,
): Promise<{ ran: Ran[]; sessions: number; warnings: string[] }> {
  const { sessions, warnings } = await findSessions({}, context);
  const recent = sessions.filter(({ updatedMs }) => updatedMs >= sinceMs);
  const places = new Map<string | undefined, Workplace>();
  const ran: Ran[] = [];
  for (const session of recent) {
    try {
      for await (const { action, subject, cwd, partial, timeMs } of loggedCalls(session, context)) {
        if (action !== "command" || !subject || partial || timeMs < sinceMs) continue;
        const place = places.get(cwd) ?? placeOf(cwd, context);
        places.set(cwd, place);
        ran.push({ command: subject, place });
      }
    } catch (error) {
      context.signal.throwIfAborted();
      warnings.push(`Session ${session.id} was left out. ${describeError(error)}`);
    }
  }
  return { ran, sessions: recent.length, warnings };
}
