/** From mildest to strictest. `unknown` is all that is neither known to be everyday work nor known to be dangerous. */
export const GRADES = ["read", "routine", "unknown", "high"] as const;

/** What code may tell findings by. `other` is one that only its grade and its sentence describe. */
export type FindingCode =
  | "reads"
  | "routine"
  /** git changes only its own records, or moves between the project's versions. */
  | "bookkeeping"
  | "runs-code"
  | "runs-project-file"
  | "deletes-output"
  | "overwrites-source"
  | "open-value"
  | "sets-variable"
  | "changes-shell"
  | "installs-hooks"
  | "pushes-branch"
  | "unknown-program"
  | "unreadable"
  | "installs"
  | "destroys"
  | "discards"
  | "publishes"
  | "remote"
  | "machine"
  | "stops"
  | "secrets"
  | "controls"
  | "speaks-for-person"
  | "other";

/** One thing that an action does. */
export interface RiskFinding {
  grade: (typeof GRADES)[number];
  code: FindingCode;
  /** It completes "something that ...". */
  reason: string;
  /** A rule that approves the command does not cover this, as with a redirection or a secret file. */
  needsOwnRule?: boolean | undefined;
  /** A rule that approves the command covers this only if one of these stands in it as a word, such as `--force`. */
  ruleMustName?: readonly string[] | undefined;
  /** For an install that takes its versions from a lockfile: the names which that file may have. */
  lockfiles?: readonly string[];
  /** What the owner's rules for files, hosts and tools are matched against. */
  subject?: { kind: "edit" | "read" | "fetch" | "tool"; name: string };
  /** The real path, or a pattern for real paths, whose present content would be lost. */
  overwrites?: string;
}

/** One command of a line, or a whole action of another kind. */
export interface ActionStep {
  /** The command as it runs, then with each wrapper around it. Any rule may match these. */
  commands: readonly string[];
  /** Other ways to write it. Only a rule that asks or denies may match these. */
  spellings: readonly string[];
  /** The folders in which it may run. */
  folders: readonly string[];
  findings: RiskFinding[];
  /** The script that it stands in, such as "the make target test". */
  within?: string | undefined;
  /** Each lists more paths whose content would be lost. They may ask git, so they are called only when needed. */
  alsoOverwrites?: readonly (() => string[])[];
}

export const unknown = (reason: string, code: FindingCode = "other"): RiskFinding => ({
  grade: "unknown",
  code,
  reason,
});
export const high = (reason: string, code: FindingCode = "other"): RiskFinding => ({ grade: "high", code, reason });
export const needsOwnRule = (finding: RiskFinding): RiskFinding => ({ ...finding, needsOwnRule: true });

export const READS: RiskFinding = { grade: "read", code: "reads", reason: "only reads" };
export const ROUTINE: RiskFinding = {
  grade: "routine",
  code: "routine",
  reason: "is everyday work inside the project",
};
export const BOOKKEEPING: RiskFinding = { ...ROUTINE, code: "bookkeeping" };
export const OUTSIDE = unknown("works outside the project");
export const OTHER = unknown("is not known to be everyday work");
export const RUNS_CODE = unknown("runs code that is not judged here", "runs-code");
export const INSTALLS = unknown("installs other people's code", "installs");

export const DESTROYS = high("destroys data", "destroys");
export const DISCARDS = high("rewrites or discards git history or work", "discards");
export const PUBLISHES = high("publishes, merges or deploys", "publishes");
export const REMOTE = high("changes something beyond this machine", "remote");
export const MACHINE = high("changes the whole machine or account", "machine");
export const STOPS = high("ends other processes", "stops");
export const SECRETS = needsOwnRule(high("touches credentials", "secrets"));
export const CONTROLS = needsOwnRule(high("changes what runs later or what an agent may do", "controls"));
export const SPEAKS_FOR_PERSON = needsOwnRule(high("acts for the owner through watchmate", "speaks-for-person"));
export const UNSEEN_CODE = needsOwnRule(high("runs code that cannot be read here", "unreadable"));

/** The first of the strictest findings. */
export function strictest(findings: readonly RiskFinding[]): RiskFinding {
  const rank = ({ grade }: RiskFinding): number => GRADES.indexOf(grade);
  return findings.reduce((worst, finding) => (rank(finding) > rank(worst) ? finding : worst), READS);
}
