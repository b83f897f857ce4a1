import type { Config } from "./load.js";

export function isExcludedName(session: string, { config }: { config: Pick<Config, "exclude_sessions"> }): boolean {
  return config.exclude_sessions.some((pattern) => matchesGlob(plainName(session), plainName(pattern)));
}

/** In a session's name, tmux turns `.` and `:` into `_`, and some versions put a backslash before `$`. */
export function plainName(name: string): string {
  return name.replace(/[.:]/g, "_").replace(/\\+\$/g, "$");
}

function matchesGlob(name: string, pattern: string): boolean {
  const [head = "", ...parts] = pattern.split("*");
  const tail = parts.pop();
  if (tail === undefined || !name.startsWith(head)) return name === pattern;
  let from = head.length;
  for (const part of parts) {
    const at = name.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return name.slice(from).endsWith(tail);
}
