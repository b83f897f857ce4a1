// watchmate takes whoever is at a terminal for the owner, so it must never type its own commands into one.
import type { ActionStep } from "./finding.js";

const ANSWERS = new Set(["approve", "deny", "answer", "undo"]);
/** The commands that answer for the owner, or that hand out the means to. */
export const OWNER_COMMANDS: ReadonlySet<string> = new Set([
  ...ANSWERS,
  ...["web", "setup", "supervise", "nudge", "start", "stop", "call", "serve", "dashboard", "hook", "questions"],
]);

/** Whether a line runs one of those commands, or could be doing so in a way that cannot be followed. */
export function maySpeakForPerson(steps: readonly ActionStep[]): boolean {
  const findings = steps.flatMap((step) => step.findings);
  if (findings.some(({ code }) => code === "speaks-for-person" || code === "unreadable")) return true;
  if (findings.every(({ grade }) => grade === "read" || grade === "routine")) return false;
  const words = steps.flatMap(wordsOf);
  if (words.includes("watchmate") && words.some((word) => OWNER_COMMANDS.has(word))) return true;
  // An alias, a link or the entry script gives watchmate another name.
  return steps.some(
    (step) =>
      step.findings.some(({ code }) => code === "unknown-program" || code === "runs-project-file") &&
      wordsOf(step).some((word, _, all) => (all.includes("cli") ? OWNER_COMMANDS : ANSWERS).has(word)),
  );
}

function wordsOf({ commands, spellings }: ActionStep): string[] {
  return [...commands, ...spellings].flatMap((text) => text.toLowerCase().match(/\w+/g) ?? []);
}
