import { DISCARDS, PUBLISHES, unknown } from "../finding.js";
import { parseOptions } from "./options.js";
import type { ProgramCall, ProgramEffect } from "./program.js";

const MAIN_BRANCH =
  /^(?:refs\/(?:heads\/)?)?(?:main|master|trunk|develop|dev|prod|production|staging|stable|gh-pages|release(?:[/-].*)?|tags\/.*|v?\d+\.\d[\w.-]*)$/;

export function push(rest: readonly string[], { branch }: ProgramCall): ProgramEffect[] {
  const { operands, has } = parseOptions(rest, "-o --push-option");
  const [remote = "", ...refs] = operands;
  if (has("-n --dry-run")) return [unknown("is a dry run")];
  if (has("-f -d --force --force-with-lease --delete --mirror --prune") || refs.some((ref) => /^[+:]/.test(ref)))
    return [DISCARDS];
  const targets = (refs.length > 0 ? refs : ["HEAD"])
    .map((ref) => ref.slice(ref.indexOf(":") + 1))
    .map((ref) => (ref === "HEAD" ? (branch ?? ref) : ref));
  const ships =
    has("--tags --follow-tags --all") ||
    /[:/]|^(?:heroku|dokku|prod)/.test(remote) ||
    targets.some((ref) => ref === "tag" || MAIN_BRANCH.test(ref));
  return [ships ? PUBLISHES : unknown("pushes a branch")];
}
