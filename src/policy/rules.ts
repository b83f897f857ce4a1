import picomatch from "picomatch";
import type { Rule } from "../core/config/approvals.js";
import type { Workplace } from "../project/place.js";
import { inProject } from "./files/judge.js";
import { isWithin } from "./files/kinds.js";
import type { ActionStep, RiskFinding } from "./finding.js";
import { wildcardMatch } from "./wildcard.js";

/** The first rule for a command. A rule that approves holds only where the pane works, and not after a `cd` elsewhere. */
export function ruleForCommand(step: ActionStep, rules: readonly Rule[], place: Workplace): Rule | undefined {
  const stays = step.folders.every((folder) => folder === place.cwd || inProject(folder, place) !== undefined);
  return rules.find((rule) => {
    if (rule.command === undefined) return false;
    const pattern = oneSpaced(rule.command);
    if (rule.then === "approve")
      return (
        stays && holdsIn(rule, [], place) && step.commands.some((text) => approves(pattern, oneSpaced(text), place))
      );
    const fits = (text: string): boolean => wildcardMatch(pattern.toLowerCase(), oneSpaced(text).toLowerCase());
    return holdsIn(rule, step.folders, place) && [...step.commands, ...step.spellings].some(fits);
  });
}

/** The first rule for a file, a host or a tool. */
export function ruleForSubject({ subject }: RiskFinding, rules: readonly Rule[], place: Workplace): Rule | undefined {
  if (!subject) return undefined;
  const { kind, name } = subject;
  const isFile = kind === "edit" || kind === "read";
  return rules.find((rule) => {
    const pattern = rule[kind];
    if (pattern === undefined || !holdsIn(rule, isFile && rule.then !== "approve" ? [name] : [], place)) return false;
    if (isFile) return fitsPath(pattern, name, rule, place);
    if (kind === "fetch") return name !== "" && wildcardMatch(pattern.toLowerCase(), name);
    return toolNames(name).some((each) => wildcardMatch(toolName(pattern), each));
  });
}

/** Such as `rule 2 (command: pip install*)`. */
export function nameOf(rule: Rule, rules: readonly Rule[]): string {
  const kind = (["command", "edit", "read", "tool", "fetch"] as const).find((each) => rule[each] !== undefined);
  return `rule ${rules.indexOf(rule) + 1} (${kind}: ${kind && rule[kind]})`;
}

const oneSpaced = (text: string): string => text.replace(/\s+/g, " ");

/** A star never lets the program's path climb: `./scripts/*` does not cover `./scripts/../../x`. */
function approves(pattern: string, command: string, { home }: Workplace): boolean {
  const [program = ""] = command.split(" ", 1);
  if (/(?:^|\/)\.\.\//.test(program) && !pattern.startsWith(program)) return false;
  return wildcardMatch(
    pattern.replace(/(?<=^| )~(?=\/)/g, () => home),
    command,
  );
}

/** `reached` are more paths that bring a rule into force, besides the pane's folder and its project's worktrees. */
function holdsIn(rule: Rule, reached: readonly string[], place: Workplace): boolean {
  if (rule.in === undefined) return true;
  const folder = absolute(rule.in, place);
  return [place.cwd, ...place.roots, ...reached].some((each) => isWithin(each, folder));
}

function absolute(given: string, place: Workplace): string {
  return place.realPath(given.replace(/^~/, () => place.home));
}

/** A relative pattern starts at the project's root. A rule that asks or denies also fits further down. */
function fitsPath(pattern: string, file: string, { then }: Rule, place: Workplace): boolean {
  const strict = then === "approve";
  const fits = (glob: string, text: string): boolean =>
    picomatch.isMatch(text, [glob, `${glob}/**`], { dot: true, nocase: !strict, noextglob: true, nonegate: true });
  const trimmed = pattern.replace(/^\.(?:\/+|$)|(?<=.)\/$/g, "") || "**";
  if (/^[/~]/.test(trimmed)) {
    const { base, glob } = picomatch.scan(trimmed);
    const folder = absolute(base, place);
    return isWithin(file, folder) && (glob === "" || fits(glob, file.slice(folder.length).replace(/^\//, "")));
  }
  if (!strict) return fits(`**/${trimmed}`, (inProject(file, place) ?? file).slice(1));
  const inner = inProject(file, place);
  return inner !== undefined && fits(trimmed, inner.slice(1));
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
