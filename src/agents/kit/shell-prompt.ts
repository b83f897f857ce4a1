const SHELL_PROMPT =
  /^(?:\(\S+\) )?(?:\[?[\w.-]+@[\w.-]+[: ].{0,200}?|[\w~/.:-]{0,200} ?)(?<!\d)[$#%](?: |$)|^[\w-]+-\d[\d.]*[$#](?: |$)/;

/** Whether a row starts with an ordinary shell's prompt. An agent that has exited may leave its screen above one. */
export function isShellPrompt(text: string): boolean {
  return SHELL_PROMPT.test(text);
}
