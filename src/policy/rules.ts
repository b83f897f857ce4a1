import picomatch from "picomatch";
import type { Rule } from "../core/config/approvals.js";
import { realPath } from "../project/disk.js";
import type { Workplace } from "../project/place.js";
import { isWithin } from "../text/is-within.js";
import { inProject } from "./files/judge.js";
import type { ActionStep, RiskFinding } from "./finding.js";
import { wildcardMatch, wildcardMatcher } from "./wildcard.js";

/** The owner's rules, made ready to be matched many times in one place. */
export interface RuleFinder {
  /** The first rule for a command. A rule that approves holds only where the agent works, and not after a `cd` elsewhere. */
  forCommand(step: ActionStep): Rule | undefined;
  /** The first rule for a file, a host or a tool. */
  forSubject(finding: RiskFinding): Rule | undefined;
}

export function ruleFinder(rules: readonly Rule[], place: Workplace): RuleFinder {
  const forCommands = rules.flatMap((rule) => {
    if (rule.command === undefined) return [];
    const pattern = oneSpaced(rule.command);
    const matched =
      rule.then === "approve" ? pattern.replace(/(?<=^| )~(?=\/)/g, () => place.home) : pattern.toLowerCase();
    return { rule, pattern, fits: wildcardMatcher(matched) };
  });
  const pathMatchers = new Map<Rule, (file: string) => boolean>();
  const holdsHere = new Map<string, boolean>();
  /** `reached` are more paths that bring a rule into force, besides the agent's folder and its repository's worktrees. */
  const holds = ({ in: given }: Rule, reached: readonly string[]): boolean => {
    if (given === undefined) return true;
    const folder = absolute(given, place);
    if (!holdsHere.has(folder))
      holdsHere.set(
        folder,
        [place.cwd, ...place.worktrees].some((each) => isWithin(each, folder)),
      );
    return holdsHere.get(folder) || reached.some((each) => isWithin(each, folder));
  };
  return {
    forCommand(step) {
      const stays = step.folders.every((folder) => folder === place.cwd || inProject(folder, place) !== undefined);
      const exact = step.commands.map(oneSpaced);
      const loose = [...new Set([...exact, ...step.spellings].map((text) => oneSpaced(text).toLowerCase()))];
      return forCommands.find(({ rule, pattern, fits }) =>
        rule.then === "approve"
          ? stays && exact.some((text) => fits(text) && !climbs(text, pattern)) && holds(rule, [])
          : loose.some(fits) && holds(rule, step.folders),
      )?.rule;
    },
    forSubject({ subject }) {
      if (!subject) return undefined;
      const { kind, name } = subject;
      const isFile = kind === "edit" || kind === "read";
      return rules.find((rule) => {
        const pattern = rule[kind];
        if (pattern === undefined || !holds(rule, isFile && rule.then !== "approve" ? [name] : [])) return false;
        if (kind === "fetch") return name !== "" && wildcardMatch(pattern.toLowerCase(), name);
        if (kind === "tool") return toolNames(name).some((each) => wildcardMatch(toolName(pattern), each));
        if (!pathMatchers.has(rule)) pathMatchers.set(rule, pathMatcher(pattern, rule, place));
        return pathMatchers.get(rule)?.(name);
      });
    },
  };
}

/** Such as `rule 2 (command: pip install*)`. */
export function nameOf(rule: Rule, rules: readonly Rule[]): string {
  const kind = (["command", "edit", "read", "tool", "fetch"] as const).find((each) => rule[each] !== undefined);
  return `rule ${rules.indexOf(rule) + 1} (${kind}: ${kind && rule[kind]})`;
}

const oneSpaced = (text: string): string => text.replace(/\s+/g, " ");

/** A star never lets the program's path climb: `./scripts/*` does not cover `./scripts/../../x`. */
function climbs(command: string, pattern: string): boolean {
  const [program = ""] = command.split(" ", 1);
  return /(?:^|\/)\.\.\//.test(program) && !pattern.startsWith(program);
}

function absolute(given: string, place: Workplace): string {
  return place.once(given, () => realPath(given.replace(/^~/, () => place.home)));
}

/** A relative pattern starts at the project's root. A rule that asks or denies also fits further down. */
function pathMatcher(pattern: string, { then }: Rule, place: Workplace): (file: string) => boolean {
  const strict = then === "approve";
  const matcher = (glob: string): ((text: string) => boolean) => {
    // Compiling a glob is slow, and a path that lacks the glob's first plain name cannot fit it.
    const plain = /^(?:\*\*\/|\*)*([\w.-]*)/.exec(glob)?.[1]?.replace(/^\.+$/, "").toLowerCase() ?? "";
    let compiled: picomatch.Matcher | undefined;
    return (text) => {
      if (!text.toLowerCase().includes(plain)) return false;
      compiled ??= picomatch([glob, `${glob}/**`], { dot: true, nocase: !strict, noextglob: true, nonegate: true });
      return compiled(text);
    };
  };
  const trimmed = pattern.replace(/^\.(?:\/+|$)|(?<=.)\/$/g, "") || "**";
  if (/^[/~]/.test(trimmed)) {
    const { base, glob } = picomatch.scan(trimmed);
    const [folder, fits] = [absolute(base, place), matcher(glob)];
    return (file) => isWithin(file, folder) && (glob === "" || fits(file.slice(folder.length).replace(/^\//, "")));
  }
  const fits = matcher(strict ? trimmed : `**/${trimmed}`);
  return (file) => {
    const inner = inProject(file, place) ?? (strict ? undefined : file);
    return inner !== undefined && fits(inner.slice(1));
  };
}

/** Agents write one tool as `orders.refund_order`, `mcp__orders__refund_order` or `orders — Refund Order Tool`. */
function toolName(text: string): string {
  return text
    .toLowerCase()
    .replace(/^mcp__| tool$/g, "")
    .replace(/[^\p{L}\p{N}*]+/gu, "_");
}

function toolNames(name: string): string[] {
  return [name, name.split(/\.|__| [—-] /).at(-1) ?? name].map(toolName);
}
