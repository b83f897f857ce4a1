import type { View } from "../../core/tool.js";
import { clip, oneLine } from "../../text/format.js";
import type { Chosen } from "../discovery/chosen.js";
import type { ShownMessage } from "../model.js";

const MAX_WARNINGS = 3;

const RULES: Record<Chosen["chosen_by"], string> = {
  path: "its path",
  id: "its id",
  pane: "the pane",
  call_metadata: "this call's metadata",
  status_file: "the calling agent's status file",
  environment: "the environment",
  pending_call: "this call, which its log shows as pending",
  newest: "a guess: it is the newest log of this project",
};

export function renderChosen({ session, chosen_by, candidates }: Chosen, { style }: Pick<View, "style">): string {
  const about = [session.agent ?? "unknown agent", session.parent === undefined ? "" : "subagent", session.cwd];
  const others = candidates.map(
    ({ id, agent, title = "", updated }) => `  ${id} (${agent}, ${dayAndTime(updated)}) ${JSON.stringify(title)}`,
  );
  return [
    `Session ${style.bold(label(session.id))} (${label(about.filter(Boolean).join(", "))}), chosen by ${RULES[chosen_by]}.`,
    ...(others.length > 0 ? ["Also active here; pass session if you meant one of these:", ...others] : []),
  ].join("\n");
}

/** A value from a log, for a line outside the fence. */
export function label(text: string): string {
  return clip(oneLine(text), 300);
}

export function dayAndTime(iso: string): string {
  return iso.slice(0, 16).replace("T", " ");
}

/** `L12 14:05 user [interrupted]`. The day is given when it is not `day`. */
export function renderSource(
  message: Omit<ShownMessage, "text"> & { earlier?: boolean | undefined; overruled_by?: number | undefined },
  day = "",
): string {
  const { line, time, role, via, mark, earlier, subagent, overruled_by: later } = message;
  const notes = [earlier && "earlier", subagent && "subagent", via, mark, later && `overruled at L${later}`]
    .filter(Boolean)
    .join(", ");
  const when = day && time.startsWith(day) ? time.slice(11, 16) : dayAndTime(time);
  return `L${line} ${when} ${role}${notes && ` [${notes}]`}`;
}

export function renderWarnings(warnings: readonly string[], { style }: Pick<View, "style">): string[] {
  const rest = warnings.length > MAX_WARNINGS ? [`${warnings.length - MAX_WARNINGS} more like these.`] : [];
  return [...warnings.slice(0, MAX_WARNINGS), ...rest].map((warning) => style.yellow(`Warning: ${label(warning)}`));
}
