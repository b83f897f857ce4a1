import type { Rule } from "../core/config/approvals.js";
import type { Context } from "../core/context.js";
import { assess, stepsOf } from "../policy/assess.js";
import { decide } from "../policy/decide.js";
import { ruleForCommand } from "../policy/rules.js";
import { placeOf, type Workplace } from "../project/place.js";
import { findSessions, loggedCalls } from "../sessions/index.js";
import { describeError } from "../text/errors.js";
import { redact } from "../text/redact.js";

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
const TOO_WIDE =
  /^(?:(?:python|pip)[\d.]*|node|bun|deno|tsx|ruby|perl|php|java|\w*sh|npx|uvx?|rm|cp|mv|ln|sed|awk|find|xargs|env|curl|wget|kill|open|tar|docker|git|psql|mysql|sqlite3)$|^\S+ (?:run|exec|x|dlx|api|install|i|add|get|push|rebase|compose|-m)$/;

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
  const counts = new Map<string, Suggestions["rules"][number]>();
  for (const each of open) {
    const [root] = each.place.roots;
    if (!root) continue;
    const folder = root.startsWith(`${each.place.home}/`) ? `~${root.slice(each.place.home.length)}` : root;
    for (const command of patternsFor(each, context)) {
      const entry = counts.get(`${folder}\0${command}`) ?? { command, in: folder, then: "approve", times: 0 };
      counts.set(`${folder}\0${command}`, { ...entry, times: entry.times + 1 });
    }
  }
  const rules = [...counts.values()]
    .filter(({ times }) => times > 1)
    .sort((a, b) => b.times - a.times)
    .slice(0, MAX_RULES);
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
  const steps = stepsOf({ kind: "command", readings: [command] }, place).filter(
    (step) =>
      step.findings.some(({ grade, needsOwnRule, subject }) => grade === "unknown" && !needsOwnRule && !subject) &&
      !ruleForCommand(step, config.rules, place),
  );
  return new Set(
    steps.flatMap(({ commands: [text = "", wrapper] }) => {
      // The rule for a wrapper such as npx also covers what it runs.
      if (steps.some(({ commands }) => wrapper !== undefined && commands[0] === wrapper)) return [];
      const [head = ""] = /^[\w./@-]+(?: -m)?(?: [\w.@][\w./:@-]*(?= |$)){0,2}/.exec(text) ?? [];
      const hasHighForms =
        /^(?:rm|cp|mv|kill|curl|wget|git (?:push|commit|branch|tag|reset|checkout|rm|stash|worktree)|docker|gh api)\b/.test(
          head,
        );
      if (!head || TOO_WIDE.test(head) || hasHighForms || redact(head) !== head) return [];
      return head === text ? head : `${head} *`;
    }),
  );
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
