export type Environment = Readonly<Record<string, string | undefined>>;

export interface ProcessOptions {
  /** The child's whole environment. */
  env: Environment;
  timeoutMs: number;
  signal: AbortSignal;
  cwd?: string;
  /** Written to stdin, which is closed either way. */
  input?: string;
  /** Gives the child its own process group, and kills all of its descendants when it ends, times out or is cancelled. */
  killTree?: boolean;
}

export interface ProcessResult {
  /** Absent when the program did not start or was killed. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
  /** The program is not installed. */
  missing: boolean;
  timedOut: boolean;
}

/** Whatever can run a program with its own environment and signal, such as a call's context. */
export interface Runner {
  readonly run: (program: string, args: readonly string[], options?: Partial<ProcessOptions>) => Promise<ProcessResult>;
}
