// Times are the browser's own, which may be in another zone than the agents.

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;
}

export function clock(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return "";
  const weekday = date.toDateString() === new Date().toDateString() ? undefined : "short";
  return date.toLocaleTimeString([], { weekday, hour: "numeric", minute: "2-digit" });
}

export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}

export function compact(number: number): string {
  return number.toLocaleString("en-US", { notation: "compact" });
}

/** The tmux session, or else the folder, by which an owner knows an agent. */
export function nameOf({ location, cwd }: { location?: string | undefined; cwd?: string | undefined }) {
  return location?.replace(/:0\.0$/, "") ?? cwd?.split("/").at(-1);
}

export function shortPath(path: string, home: string): string {
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
