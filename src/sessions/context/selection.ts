// What to show first. All that could be shown is put in one order, and a result is as much of its start as fits.
import { takeFitting } from "../../core/budget.js";
import type { Message } from "../model.js";
import type { ActiveFile } from "./active-files.js";
import type { Candidate } from "./quotes.js";
import { TYPED } from "./weights.js";

export const MAX_QUOTES_PER_HEADING = 15;
const MAX_MESSAGES = 300;
/** A message is shown at a length only where there is room for this many such. */
const MIN_LONG_MESSAGES = 8;
const FIRST_FILES = 20;
/** A reply that is shorter than this, and that more replies follow, only tells what the agent is about to do. */
const NARRATION_BYTES = 120;
/** The share of the room that the assistant's quotations get before its reports are shown. */
const ASSISTANT_SHARE = 0.3;

export interface Material {
  /** Weightiest first. */
  quotes: Candidate[];
  files: ActiveFile[];
  /** The messages of the window. */
  messages: Message[];
  /** All that a supervisor typed, in the window or before it. */
  relayed: Message[];
  summary: Message | undefined;
}

export type Piece =
  | { kind: "quote"; candidate: Candidate }
  /** The human's words that found their heading full. */
  | { kind: "overflow"; candidate: Candidate }
  | { kind: "file"; file: ActiveFile }
  /** A later piece of the same message shows more of it. */
  | { kind: "message"; message: Message; chars: number }
  | { kind: "state"; detailed: boolean };

export function inOrderOfNeed(material: Material, room: number): Piece[] {
  const { quotes, overflow } = capHeadings(material.quotes);
  const weighing = (least: number, below: number): Candidate[] =>
    quotes.filter(({ weight }) => weight >= least && weight < below);
  const quoted = (candidates: Candidate[]): Piece[] => candidates.map((candidate) => ({ kind: "quote", candidate }));
  const shown = (messages: (Message | undefined)[], chars: number): Piece[] =>
    messages.flatMap((message) => (message ? [{ kind: "message", message, chars }] : []));
  const files = material.files.map((file): Piece => ({ kind: "file", file }));

  const newest = material.messages.slice(-MAX_MESSAGES).reverse();
  const last = [newest.find(({ role }) => role === "assistant"), newest.find(({ role }) => role !== "assistant")];
  const isReport = (message: Message, age: number): boolean =>
    message.role === "assistant" && newest[age - 1]?.role !== "assistant";
  const reports = newest.filter(isReport);
  const remarks = newest.filter(
    (message, age) =>
      !isReport(message, age) && (message.role !== "assistant" || Buffer.byteLength(message.text) >= NARRATION_BYTES),
  );
  const relayed = [material.relayed[0], ...material.relayed.slice(1).slice(-MAX_QUOTES_PER_HEADING).reverse()];
  const lesser = weighing(0, TYPED / 2);
  const best = takeFitting(lesser, room * ASSISTANT_SHARE, ({ quote }) => quote.text.length);
  return [
    ...quoted(weighing(2 * TYPED, Number.POSITIVE_INFINITY)),
    { kind: "state", detailed: false },
    ...shown(relayed.slice(0, 3), 400),
    ...quoted(weighing(TYPED - 4, 2 * TYPED)),
    ...files.slice(0, FIRST_FILES),
    ...shown(last, 600),
    { kind: "state", detailed: true },
    ...shown([material.summary], 700),
    ...quoted(weighing(TYPED / 2, TYPED - 4)),
    ...shown(relayed, 400),
    ...quoted(best),
    ...overflow.slice(0, MAX_QUOTES_PER_HEADING).map((candidate): Piece => ({ kind: "overflow", candidate })),
    ...shown([material.summary], 1500),
    ...shown(last, 1000),
    ...shown(reports.slice(0, 6), 350),
    ...quoted(lesser.slice(best.length)),
    ...shown(remarks, 300),
    ...shown(reports, 350),
    ...files.slice(FIRST_FILES),
    ...overflow
      .slice(MAX_QUOTES_PER_HEADING, MAX_MESSAGES)
      .map((candidate): Piece => ({ kind: "overflow", candidate })),
    ...[1000, 3000, 20_000]
      .filter((chars) => chars * MIN_LONG_MESSAGES <= room)
      .flatMap((chars) => shown([material.summary, ...reports, ...remarks], chars)),
  ];
}

function capHeadings(all: readonly Candidate[]): { quotes: Candidate[]; overflow: Candidate[] } {
  const counts = new Map<string, number>();
  const [quotes, overflow]: [Candidate[], Candidate[]] = [[], []];
  for (const candidate of all) {
    const count = counts.get(candidate.heading) ?? 0;
    counts.set(candidate.heading, count + 1);
    if (count < MAX_QUOTES_PER_HEADING) quotes.push(candidate);
    else if (candidate.quote.speaker !== "assistant" && candidate.weight >= TYPED / 2) overflow.push(candidate);
  }
  return { quotes, overflow };
}
