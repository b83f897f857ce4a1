import type { Signal, UsageLimit } from "./log-entry.js";

interface LoggedUsage {
  /** The input, with the part that was read from a cache. */
  input: number;
  cached: unknown;
  output: number;
  costUsd?: unknown;
  /** Records with the same id are about one reply, and the last one counts. */
  id?: string | undefined;
  /** The figures are the session's totals so far. */
  cumulative?: boolean;
  limits?: UsageLimit[];
}

/** The sum of those values that are counts. */
export function sum(...values: unknown[]): number {
  return values.reduce<number>(
    (total, value) => (typeof value === "number" && value > 0 && Number.isFinite(value) ? total + value : total),
    0,
  );
}

/** Nothing, where the record has no figure. */
export function usage({ input, cached, output, costUsd, id, cumulative, limits }: LoggedUsage): Signal[] {
  const cost = sum(costUsd);
  if (input + output + cost === 0 && !limits?.length) return [];
  const spent = { input: Math.max(0, input - sum(cached)), cached: sum(cached), output, costUsd: cost };
  return [{ role: "signal", kind: "usage", spent, id, cumulative, limits }];
}
