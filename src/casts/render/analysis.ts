import { renderFitting } from "../../core/budget.js";
import type { View } from "../../core/tool.js";
import type { Usage } from "../../llm/model.js";
import { clip, fence, plural } from "../../text/format.js";
import { table } from "../../text/table.js";
import type { Analysis, analyzeCast, DryRun } from "../analyze.js";
import { formatClock } from "../clock.js";
import type { Category } from "../markers.js";
import { describeRecording } from "./transcript.js";

type CallArguments = Record<string, unknown>;

const COLOURS = {
  planning: "blue",
  design: "magenta",
  implementation: "yellow",
  success: "green",
  failure: "red",
} as const satisfies Record<Category, string>;
const MAX_GAPS = 5;

export function renderAnalysis(
  data: Awaited<ReturnType<typeof analyzeCast>> & { request: CallArguments },
  view: View,
): string {
  const { request } = data;
  if (data.status === "running") {
    const { message, done, total } = data.progress;
    const share = total === 100 ? ` (${done}%)` : "";
    return `Still running. ${message}${share}.\nTo wait for the result: ${view.suggest("analyze_cast", request)}`;
  }
  if ("plan" in data) return renderPlan(data, request, view).join("\n");
  return renderFitting(data.markers, view.maxChars, (shown, omitted) =>
    renderMarkers(data, markerTable(shown, omitted, view), request, view)
      .filter(Boolean)
      .join("\n"),
  );
}

function renderMarkers(data: Analysis, rows: string, request: CallArguments, view: View) {
  const { markers, found, uncovered = [], written } = data;
  const by = data.backend === "rules" ? "rules (no model)" : [data.backend, data.model].filter(Boolean).join(" ");
  const chosen = found > markers.length ? `, the best of ${found} (max_markers)` : "";
  return [
    view.style.bold(
      `${data.status === "partial" ? "Partial result: " : ""}${plural(markers.length, "marker")} by ${by}${chosen}.`,
    ),
    data.note,
    data.outcome && `Outcome, as the model judges it: ${data.outcome}.`,
    data.summary && fence(data.summary, "summary"),
    ...uncovered
      .slice(0, MAX_GAPS)
      .map(({ from, to, reason }) => `Not covered: ${formatClock(from)} to ${formatClock(to)}. ${clip(reason, 300)}`),
    uncovered.length > MAX_GAPS && `${plural(uncovered.length - MAX_GAPS, "more range")} not covered.`,
    written && describeWriting(written),
    markers.length > 0 && rows,
    describeRecording(data.stats),
    describeWork(data),
    data.suggested_name && `Suggested file name: ${data.suggested_name}`,
    uncovered.length > 0 && `To retry only what is missing: ${view.suggest("analyze_cast", request)}`,
    markers.length === 0
      ? `To read it yourself: ${view.suggest("read_cast", { path: data.path })}`
      : !written && `To put them in the file: ${view.suggest("analyze_cast", { ...request, write: true })}`,
  ];
}

function markerTable(shown: Analysis["markers"], rest: number, { style }: View): string {
  const twoClocks = shown.some((marker) => marker.player_time !== undefined);
  const rows = shown.map(({ timestamp, player_time, line, category, label }) => [
    formatClock(timestamp),
    twoClocks ? formatClock(player_time ?? timestamp) : "",
    String(line),
    style[COLOURS[category]](category),
    label,
  ]);
  const more = rest > 0 ? `\n${plural(rest, "later marker")} not shown; narrow with from and to.` : "";
  return fence(table(["time", "player", "line", "category", "label"], rows)) + more;
}

function describeWork({ chunks, cached_chunks: cached, rejected_markers: rejected, usage = {} }: Analysis): string {
  if (chunks === undefined) return "";
  const parts = [
    plural(chunks, "chunk") + (cached ? ` (${cached} from the cache)` : ""),
    ...describeUsage(usage),
    rejected && `${plural(rejected, "marker")} rejected as malformed or not in the transcript`,
  ];
  return `Model: ${parts.filter(Boolean).join(", ")}.`;
}

function describeUsage({ input_tokens: input, output_tokens: output, cost_usd: cost }: Usage) {
  return [
    input && `${plural(input, "token")} in`,
    output && `${plural(output, "token")} out`,
    cost && `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`,
  ];
}

function renderPlan({ backend, plan, stats }: DryRun, { dry_run: _, ...request }: CallArguments, view: View) {
  const cost =
    backend === "rules"
      ? "rules, with no model and at no cost"
      : `${backend}: about ${plural(plan.tokens, "token")} in ${plural(plan.chunks.length, "chunk")}, ${plan.workers} at a time`;
  return [
    view.style.bold(`Dry run: ${plural(plan.lines, "line")} would go to ${cost}.`),
    describeRecording(stats),
    plan.over_limits ?? `To run it: ${view.suggest("analyze_cast", request)}`,
  ];
}

const MAX_LISTED = 20;

export function describeWriting(written: NonNullable<Analysis["written"]>): string {
  const { path, added, already_present: present, replaced_markers: replaced = [], removed = [] } = written;
  const list = (verb: string, markers: typeof added): string[] =>
    markers.length === 0 ? [] : [`${verb} ${plural(markers.length, "marker")}:`, listMarkers(markers)];
  return [
    (added.length > 0 || present > 0 || removed.length === 0) &&
      `Added ${plural(added.length, "marker")} to ${path}${present > 0 ? ` (${present} already there)` : ""}.`,
    written.overwrote_other_recording && `${path} held another recording, which was overwritten.`,
    ...list(`From ${path}, removed`, removed),
    ...list("This replaced", replaced),
  ]
    .filter(Boolean)
    .join("\n");
}

export function listMarkers(markers: readonly { timestamp: number; label: string }[]): string {
  const rows = markers
    .slice(0, MAX_LISTED)
    .map(({ timestamp, label }) => `${formatClock(timestamp)} ${clip(label, 90)}`);
  return fence(
    [...rows, ...(markers.length > MAX_LISTED ? [`and ${markers.length - MAX_LISTED} more`] : [])].join("\n"),
  );
}
