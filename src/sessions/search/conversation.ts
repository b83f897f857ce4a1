import { sha256 } from "../../text/format.js";
import { type CallStep, didNotRun, isSpeech, type LogEntry, type LogStep, type Session } from "../model.js";
import { logKey } from "../reading/reader.js";
import { settle } from "../reading/settle.js";
import { fold } from "./query.js";

/** The numbers that are kept of each item, by their place in its row. */
export const [END, IDENTITY, TIME, BOOST, FLAGS, ROW_LENGTH] = [0, 1, 2, 3, 4, 5];
/** `INHERITED` was copied by a fork. `EDIT` is a call that only changed files, and is no part of what was said. */
export const [INHERITED, EDIT] = [1, 2];

/** What a search scans of one session. It holds no message, so that thousands of them fit in memory. */
export interface Conversation {
  /** The folded texts, joined by line ends, which no query holds. As strings they would swell the heap fourfold. */
  folded: Uint8Array;
  /** For each item: where it ends in `folded`, a number that its copies in other logs share, and so on. */
  rows: Float64Array;
  /** The folded paths that its calls touched, each followed by a line end. */
  paths: string;
  hasMessages: boolean;
}

/** What a search by words can find: all that was said, the calls that failed with an error, and those that edited. */
export function searchable(steps: readonly LogStep[]): LogStep[] {
  return steps.filter((step) => isSpeech(step) || isError(step) || (!didNotRun(step) && editedBy(step).length > 0));
}

export function searchedText(step: LogStep): string {
  if (isSpeech(step)) return step.text;
  return isError(step) ? `${step.text}\n${step.output}` : `edited ${editedBy(step).join(", ")}`;
}

export function prepareConversation(entries: readonly LogEntry[], session: Session): Conversation {
  const steps = settle(entries, session);
  const items = searchable(steps);
  const texts = items.map((step) => fold(searchedText(step)));
  const rows = new Float64Array(items.length * ROW_LENGTH);
  let end = 0;
  for (const [at, step] of items.entries()) {
    const { key, line, timeMs, role, mark } = step;
    end += Buffer.byteLength(texts[at] ?? "") + 1;
    const identity = hash(`${key ?? `${logKey(session)} ${line} ${at}`} ${timeMs}`);
    const boost = (role === "user" ? 1.25 : role === "tool" ? 0.9 : 1) * (mark === "rewound" ? 0.5 : 1);
    const flags = (mark === "inherited" ? INHERITED : 0) | (step.role === "tool" && !isError(step) ? EDIT : 0);
    rows.set([end, identity, timeMs, boost, flags], at * ROW_LENGTH);
  }
  const paths = new Set(
    steps.flatMap((step) => (step.role === "tool" && !didNotRun(step) ? step.files.map(({ path }) => path) : [])),
  );
  return {
    folded: new TextEncoder().encode(texts.join("\n")),
    rows,
    paths: toBytes([...paths].map((path) => `/${fold(path)}\n`).join("")),
    hasMessages: items.some(isSpeech),
  };
}

/** UTF-8, one character for each byte. One wide character would make a whole string wide, and slower to search. */
export function toBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

function isError({ status, output }: CallStep): boolean {
  return status === "failed" && Boolean(output);
}

function editedBy({ files }: CallStep): string[] {
  return files.flatMap(({ path, action }) => (action === "read" ? [] : [path]));
}

function hash(text: string): number {
  return Number.parseInt(sha256(text).slice(0, 13), 16);
}
