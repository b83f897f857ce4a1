/** What a runner would execute for the tasks that it is given. */
export interface TaskBodies {
  bodies: TaskBody[];
  /** The files from which they were read. */
  files: string[];
  /** False when more may run than could be worked out. */
  complete: boolean;
}

export interface TaskBody {
  /** Such as "the make target test". */
  label: string;
  folder: string;
  /** Shell code, which runs in a shell of its own. */
  script: string;
}

/** What a body says where the runner works out a value that is not known here. To the shell it is an unset variable. */
export const UNKNOWN_VALUE = `\${a_computed_value}`;

export function shellQuoted(word: string): string {
  return /^[\w./:=@,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Whether the first line of a script has a shell of the Bourne family run it. */
export function hasShellShebang(text: string): boolean {
  return /^#! ?\S*\/(?:env +(?:-S +)?)?(?:ba|z|da|k)?sh(?:\s|$)/.test(text);
}
