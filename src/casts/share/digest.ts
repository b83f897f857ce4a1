import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { selectModel } from "../../llm/select.js";
import { makePrivateFolder } from "../../system/files.js";
import { printable } from "../../text/format.js";
import { findByRules } from "../analysis/by-rules.js";
import { checkedOutcome } from "../analysis/rules/outcome.js";
import { analyze } from "../analyze.js";
import { openRecording, type Recording } from "../format/recording.js";
import { ANALYSIS_DEFAULTS } from "../limits.js";
import { loadReplay } from "../load.js";
import { type Category, parseMarkerText } from "../markers.js";
import { alphanumerics } from "../transcript/pieces.js";
import { safeLabel } from "../transcript/replay.js";
import { linesOf, rangeBetween, type TranscriptLine } from "../transcript/store.js";
import type { Cut } from "./cut.js";
import { toAsciicast } from "./playback.js";
import type { Prepared } from "./prepare.js";

/** What a reader is told of a recording, on the recording's own clock. */
export interface CastDigest {
  title: string;
  excerpt: string | undefined;
  summary: string;
  outcome: string | undefined;
  markers: { timestamp: number; label: string; category?: Category; line: number | undefined }[];
  /** Where the markers come from, such as "by rules". */
  source: string;
  lines: TranscriptLine[];
}

type DigestOptions = Cut & { backend?: string | undefined };

/** The summary, markers and transcript of a range. They are read from the masked recording, and so is what a model gets. */
export async function makeDigest(
  recording: Recording,
  prepared: Prepared,
  options: DigestOptions,
  context: Context,
): Promise<CastDigest> {
  const title = printable(safeLabel(prepared.maskText(recording.header.title ?? path.basename(recording.file))));
  const digest = await readMasked(recording, prepared, options, context);
  // The transcript joins text that no frame showed together, and masking may have left a leak, so all is masked once more.
  const texts = prepared.maskText(digest.lines.map(({ text }) => text).join("\n")).split("\n");
  return {
    ...digest,
    title,
    excerpt: prepared.excerpt,
    summary: prepared.maskText(digest.summary),
    markers: digest.markers.map((marker) => ({ ...marker, label: prepared.maskText(marker.label) })),
    lines: digest.lines.map((line, at) => ({ ...line, text: texts[at] ?? "" })),
  };
}

async function readMasked(recording: Recording, { whole }: Prepared, options: DigestOptions, context: Context) {
  if (!whole) return readDigest(recording, options, context);
  await makePrivateFolder(context.cacheDir);
  const folder = await fs.mkdtemp(path.join(context.cacheDir, "masked-"));
  try {
    const file = path.join(folder, "copy.cast");
    await fs.writeFile(file, toAsciicast(whole));
    return await readDigest(await openRecording(file, context.signal), options, context);
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

/** The file's own markers are used unless it has none or a backend is named. No model is called unasked. */
async function readDigest(
  recording: Recording,
  { from = 0, to = Number.POSITIVE_INFINITY, backend }: DigestOptions,
  context: Context,
) {
  const replay = await loadReplay(recording, context);
  const range = rangeBetween(replay.transcript, from, to);
  const lines = [...linesOf(replay.transcript, range)];
  const withoutModel = async (markers: CastDigest["markers"]) => ({
    summary: summarize(markers),
    outcome: checkedOutcome(await findByRules(replay.transcript, range, context.signal)),
  });
  const own = replay.markers.filter(({ timestamp }) => timestamp >= from && timestamp <= to);
  if (backend === undefined && own.length > 0) {
    const markers = own.map(({ timestamp, label }) => ({
      timestamp,
      ...parseMarkerText(label),
      line: lineOfMarker(lines, timestamp, label),
    }));
    return { ...(await withoutModel(markers)), markers, source: "from the file", lines };
  }
  const choice = await selectModel(context, { backend: backend ?? "rules" });
  const analysis = await analyze(recording, choice, { path: recording.file, from, to, ...ANALYSIS_DEFAULTS }, context);
  const { markers, summary, outcome } = analysis;
  const source = `by ${analysis.backend}${analysis.status === "partial" ? " (partial)" : ""}`;
  return { ...(summary ? { summary, outcome } : await withoutModel(markers)), markers, source, lines };
}

/** Without a model, the summary quotes the first request and the last result. */
function summarize(markers: CastDigest["markers"]): string {
  const requests = markers.filter(({ label }) => label.startsWith("Asked: "));
  const ending = markers.findLast(({ category }) => category === "success" || category === "failure");
  const isLast = ending && ending.timestamp >= (requests.at(-1)?.timestamp ?? 0);
  const quoted = (label: string): string => `“${label.replace(/^(?:Asked|Finished|Answered): /, "")}”`;
  const sentences = [
    requests[0] && `The ${requests.length > 1 ? "first " : ""}request was ${quoted(requests[0].label)}.`,
    ending ? `The last result was ${quoted(ending.label)}.` : "No result was found.",
    ending && !isLast && "A later request has no result.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Many lines appear at once. Of the last that came before a marker, its line is the one most like its label. */
function lineOfMarker(lines: readonly TranscriptLine[], seconds: number, label: string): number | undefined {
  const time = (lines.findLast((line) => line.time <= seconds + 0.002) ?? lines[0])?.time;
  const words = label.toLowerCase().split(/\s+/).map(alphanumerics).filter(Boolean);
  let best: { line: number; score: number } | undefined;
  for (const { line, text } of lines.filter((each) => each.time === time)) {
    const letters = alphanumerics(text).toLowerCase();
    const score = words.reduce((sum, word) => sum + (letters.includes(word) ? word.length : 0), 0);
    if (!best || score > best.score) best = { line, score };
  }
  return best?.line;
}
