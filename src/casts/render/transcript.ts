import { takeFitting } from "../../core/budget.js";
import type { View } from "../../core/tool.js";
import { clip, fence, plural } from "../../text/format.js";
import { formatClock } from "../clock.js";
import type { readCast, readScreen, statsOf } from "../read.js";
import { numberLines } from "../transcript/numbered.js";

type Page = Awaited<ReturnType<typeof readCast>> & { query: Record<string, unknown> };

/** The share of a result that existing markers may take. */
const MARKER_SHARE = 0.1;

/** How much of a result is left for lines, after the summary, the markers and the next call. */
export function pageChars(maxChars: number, path: string): number {
  return Math.max(100, maxChars * (1 - MARKER_SHARE) - 500 - 2 * path.length);
}

export function renderTranscript(page: Page, view: View): string {
  const { path, lines, cursor, query, remaining_lines: remaining = 0 } = page;
  const [first, last] = [lines[0], lines.at(-1)];
  const searched = query.search !== undefined;
  const total = plural(page.stats.transcript_lines, "line");
  const heading =
    !first || !last
      ? `No line ${searched ? "matches" : "lies in that range"}; the transcript has ${total}.`
      : searched
        ? `${plural(lines.length + remaining, "matching line")} of ${total}.`
        : `Lines ${first.line}-${last.line} of ${page.stats.transcript_lines}, ${formatClock(first.time)} to ${formatClock(last.time)}.`;
  const around = first &&
    searched && { path, from: Math.max(0, Math.floor(first.time) - 5), to: Math.ceil(first.time) + 15 };
  return [
    `${view.style.bold(heading)} ${describeRecording(page.stats)}`,
    first && fence(numberLines(lines, searched ? 0 : undefined)),
    renderMarkers(page.markers, view.maxChars * MARKER_SHARE),
    cursor && `${plural(remaining, "more line")}: ${view.suggest("read_cast", { path, ...query, cursor })}`,
    around && `Around the first: ${view.suggest("read_cast", around)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function renderScreen({ screen }: Awaited<ReturnType<typeof readScreen>>): string {
  const heading = `The screen at ${formatClock(screen.time)}`;
  return screen.text === "" ? `${heading} is blank.` : `${heading}:\n${fence(screen.text)}`;
}

export function describeRecording(stats: ReturnType<typeof statsOf>): string {
  const played = stats.player_duration === undefined ? "" : ` (${formatClock(stats.player_duration)} in a player)`;
  const skipped = Object.entries(stats.skipped ?? {}).map(([kind, count]) =>
    plural(count, kind.replaceAll("_", " ").slice(0, -1)),
  );
  return [
    `Recording: v${stats.version}, ${stats.cols}x${stats.rows}, ${formatClock(stats.duration)} long${played},`,
    `${plural(stats.bytes, "byte")}, ${plural(stats.transcript_chars, "character")} of text.`,
    stats.exit_status && `Exit status ${JSON.stringify(clip(stats.exit_status, 12))}.`,
    stats.masked_lines && `Secrets are masked in ${plural(stats.masked_lines, "line")}.`,
    skipped.length > 0 && `Skipped: ${skipped.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function renderMarkers(markers: Page["markers"], maxChars: number): string {
  if (markers.length === 0) return "";
  const rows = markers.map(
    ({ timestamp, player_time, label }) =>
      `${formatClock(timestamp)}${player_time === undefined ? "" : ` (player ${formatClock(player_time)})`} ${label}`,
  );
  const shown = takeFitting(rows, maxChars, (row) => row.length + 1);
  const rest = shown.length < markers.length ? `; the first ${shown.length} follow, and from and to select others` : "";
  return `${plural(markers.length, "marker")} in the file${rest}:\n${fence(shown.join("\n"))}`;
}
