import { fence, printable } from "../../text/format.js";
import { formatClock } from "../clock.js";
import { labelled } from "../transcript/numbered.js";
import { describeMasked } from "./describe.js";
import type { CastDigest } from "./digest.js";
import type { Masked } from "./sightings.js";

/** The summary, the markers and the transcript as one document. Text from the recording is never read as markup. */
export function toMarkdown(
  { title, excerpt, summary, outcome, markers, source, lines }: CastDigest,
  masked: readonly Masked[],
): string {
  const width = formatClock(lines.at(-1)?.time ?? 0).length;
  const transcript = lines.map((line, at) => {
    const clock = formatClock(line.time);
    const repeats = at > 0 && clock === formatClock(lines[at - 1]?.time ?? 0);
    return `${(repeats ? "" : clock).padStart(width)}  ${printable(labelled(line))}`;
  });
  const rows = markers.map(
    ({ timestamp, category = "other", label }) => `| ${formatClock(timestamp)} | ${category} | ${asText(label)} |`,
  );
  const sections = [
    `# ${asText(title)}`,
    excerpt && `${excerpt}.`,
    "## Summary",
    asText(summary),
    outcome && `CastOutcome: ${outcome}.`,
    `## Markers`,
    rows.length > 0
      ? [
          `Markers ${source}, at their times in the original recording.\n`,
          "| time | category | label |",
          "|---|---|---|",
          ...rows,
        ].join("\n")
      : "There are none.",
    ...(masked.length > 0 ? ["## Masked", masked.map((each) => `- ${describeMasked(each)}`).join("\n")] : []),
    "## Transcript",
    fence(transcript.join("\n"), "text"),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

function asText(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|&~#!$]|^[-+]/g, "\\$&");
}
