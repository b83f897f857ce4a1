/** From mildest to strictest. `unknown` is all that is neither known to be everyday work nor known to be dangerous. */
export const GRADES = ["read", "routine", "unknown", "high"] as const;

/** One thing that an action does. */
export interface Finding {
  grade: (typeof GRADES)[number];
  /** It completes "something that ...". */
  reason: string;
  /** A rule that approves the command does not cover this, as with a redirection or a secret file. */
  apart?: true;
  /** What the owner's rules for files, hosts and tools are matched against. */
  subject?: { kind: "edit" | "read" | "fetch" | "tool"; name: string };
}

/** One command of a line, or a whole action of another kind. */
export interface Step {
  /** The command as it runs, then with each wrapper around it. Any rule may match these. */
  commands: readonly string[];
  /** Other ways to write it. Only a rule that asks or denies may match these. */
  spellings: readonly string[];
  /** The folders in which it may run. */
  folders: readonly string[];
  findings: Finding[];
}

export const unknown = (reason: string): Finding => ({ grade: "unknown", reason });
export const high = (reason: string): Finding => ({ grade: "high", reason });
export const apart = (finding: Finding): Finding => ({ ...finding, apart: true });

export const READS: Finding = { grade: "read", reason: "only reads" };
export const ROUTINE: Finding = { grade: "routine", reason: "is everyday work inside the project" };
export const OTHER = unknown("is not known to be everyday work");
export const RUNS_CODE = unknown("runs code that is not judged here");
export const INSTALLS = unknown("installs other people's code");

export const DESTROYS = high("destroys data");
export const DISCARDS = high("rewrites or discards git history or work");
export const PUBLISHES = high("publishes, merges or deploys");
export const REMOTE = high("changes something beyond this machine");
export const MACHINE = high("changes the whole machine or account");
export const STOPS = high("ends other processes");
export const SECRETS = apart(high("touches credentials"));
export const CONTROLS = apart(high("changes what runs later or what an agent may do"));
export const UNSEEN_CODE = apart(high("runs code that cannot be read here"));

/** The first of the strictest findings. */
export function strictest(findings: readonly Finding[]): Finding {
  const rank = ({ grade }: Finding): number => GRADES.indexOf(grade);
  return findings.reduce((worst, finding) => (rank(finding) > rank(worst) ? finding : worst), READS);
}
