import type { Spent, UsageLimit } from "../../agents/kit/log-entry.js";
import type { LogEntry } from "../model.js";
import { isoTime } from "../time.js";

/** A fork starts with a copy of its parent's records, which is written within this time. */
const FORK_COPY_MS = 1000;
const PARTS = ["input", "cached", "output", "costUsd"] as const;

export interface SessionUsage {
  /** Without the cached ones. */
  input_tokens: number;
  cached_input_tokens: number;
  output_tokens: number;
  /** As the agent itself reckoned it. */
  cost_usd?: number | undefined;
  limits?: UsageLimit[] | undefined;
  /** Set when only the end of a long log was read, and the figures count from this time. */
  since?: string | undefined;
}

type UsageEntry = Extract<LogEntry, { kind: "usage" }>;

/** What a log's entries, in file order, say was spent between two times. */
export function usageIn(entries: readonly LogEntry[], fromMs: number, untilMs: number): SessionUsage | undefined {
  const isUsage = (entry: LogEntry): entry is UsageEntry =>
    entry.role === "signal" && entry.kind === "usage" && entry.timeMs <= untilMs;
  const all = entries.filter(isUsage);
  const lastLine = all.at(-1)?.line;
  const gap = entries.findLastIndex(
    (entry, at) => entry.role === "signal" && entry.kind === "gap" && (entries[at + 1]?.line ?? 0) <= (lastLine ?? 0),
  );
  const fork = entries.find((entry) => entry.role === "signal" && entry.kind === "fork");
  const startMs = Math.max(fromMs, fork ? fork.timeMs + FORK_COPY_MS : fromMs);
  const firstLine = entries[gap + 1]?.line ?? 0;
  const replies = new Map<string | UsageEntry, UsageEntry>();
  for (const entry of all) if (!entry.cumulative && entry.line >= firstLine) replies.set(entry.id || entry, entry);
  const counted = [...replies.values()].filter(({ timeMs }) => timeMs >= startMs);
  const totals = all.filter(({ cumulative }) => cumulative);
  const isPartial = gap >= 0 && counted.length > 0 && counted.length === replies.size;
  // A total is written now and then, and says nothing of the replies after it.
  const areTotalsWhole = !isPartial && all.at(-1)?.cumulative === true;
  const parts = [...counted.map(({ spent }) => spent), ...(areTotalsWhole ? growthOf(totals, startMs) : [])];
  const [input = 0, cached = 0, output = 0, costUsd = 0] = PARTS.map((part) =>
    parts.reduce((total, spent) => total + spent[part], 0),
  );
  const limits = all.findLast((entry) => entry.limits?.length && entry.timeMs >= startMs)?.limits;
  if (input + cached + output === 0 && !limits) return undefined;
  const costsEarlierWork = totals[0] && totals[0].timeMs >= startMs && counted.length < replies.size;
  return {
    input_tokens: input,
    cached_input_tokens: cached,
    output_tokens: output,
    cost_usd: costUsd > 0 && !costsEarlierWork ? Number(costUsd.toFixed(4)) : undefined,
    limits,
    since: isPartial && counted[0] ? isoTime(counted[0].timeMs) : undefined,
  };
}

/** By how much running totals grew since a time. A total that falls was started again. */
function growthOf(totals: readonly UsageEntry[], fromMs: number): Spent[] {
  const size = ({ input, cached, output, costUsd }: Spent): number => input + cached + output + costUsd;
  const known = totals.filter(({ spent }) => size(spent) > 0);
  return known.flatMap(({ spent, timeMs }, at) => {
    const before = known[at - 1]?.spent;
    if (timeMs < fromMs) return [];
    if (!before || size(before) > size(spent)) return [spent];
    const growth = { ...spent };
    for (const part of PARTS) growth[part] -= before[part];
    return [growth];
  });
}

let countFormat: Intl.NumberFormat | undefined;

/** Such as `12.4K in, 80K cached, 310 out, $0.42`. */
export function describeUsage(usage: SessionUsage): string {
  countFormat ??= new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
  const { format } = countFormat;
  return [
    `${format(usage.input_tokens)} in`,
    usage.cached_input_tokens > 0 && `${format(usage.cached_input_tokens)} cached`,
    `${format(usage.output_tokens)} out`,
    usage.cost_usd && (usage.cost_usd < 0.01 ? "under $0.01" : `$${usage.cost_usd.toFixed(2)}`),
    ...(usage.limits ?? []).map(
      ({ used_percent, window_minutes: minutes }) =>
        `${used_percent}% of ${minutes ? `the ${minutes > 1440 ? `${Math.round(minutes / 1440)}-day` : `${Math.round(minutes / 60)}-hour`}` : "a"} limit`,
    ),
    usage.since && `counted from ${usage.since.slice(0, 16)}Z`,
  ]
    .filter(Boolean)
    .join(", ");
}
