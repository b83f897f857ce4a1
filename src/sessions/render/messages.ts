import type { View } from "../../core/tool.js";
import { fence, plural } from "../../text/format.js";
import { type Chosen, referenceTo } from "../discovery/chosen.js";
import type { ShownMessage } from "../model.js";
import type { SourceState } from "../topics/links.js";
import { label, renderChosen, renderSource, renderWarnings } from "./session.js";

const MAX_TOPICS_SHOWN = 5;

const SOURCES = {
  intact: "",
  changed: " The log has changed since; this is the excerpt that was kept.",
  gone: " The log has gone; this is the excerpt that was kept.",
};

type PageView = Omit<View, "maxChars">;

export interface TopicPage {
  topic: string;
  total_links: number;
  links: {
    session: string;
    path: string;
    lines: string;
    note: string | undefined;
    linked_at: string;
    source: SourceState;
    messages: ShownMessage[];
  }[];
  next_cursor: string | undefined;
}

export interface RangePage extends Chosen {
  /** With fixed times, so that the next page is of the same range. */
  range: Record<string, unknown>;
  total_lines: number;
  messages: ShownMessage[];
  topics: { topic: string; lines: string }[];
  next_cursor: string | undefined;
  warnings: string[];
}

export function renderRange(data: RangePage, view: PageView): string {
  const { messages, topics, next_cursor: cursor } = data;
  const names = topics.slice(0, MAX_TOPICS_SHOWN).map(({ topic, lines }) => `${JSON.stringify(topic)} (${lines})`);
  const rest = topics.length > names.length ? ` and ${topics.length - names.length} more` : "";
  return [
    renderChosen(data, view),
    messages.length > 0
      ? `${plural(messages.length, "message")} in lines ${messages[0]?.line}-${messages.at(-1)?.line} of ${data.total_lines}. Times are UTC.`
      : `No messages in that range; the log has ${plural(data.total_lines, "line")}.`,
    ...(names.length > 0 ? [`Topics on these lines: ${names.join(", ")}${rest}.`] : []),
    ...renderWarnings(data.warnings, view),
    ...(messages.length > 0 ? [renderMessages(messages, view)] : []),
    ...(cursor ? [`More: ${view.suggest("read_session", { session: referenceTo(data), ...data.range, cursor })}`] : []),
  ].join("\n");
}

export function renderTopic({ topic, total_links, links, next_cursor: cursor }: TopicPage, view: PageView): string {
  return [
    `Topic ${view.style.bold(JSON.stringify(topic))} has ${plural(total_links, "link")}. Times are UTC.`,
    ...links.flatMap(({ session, lines, note, source, messages }) => [
      `Session ${label(session)}, lines ${lines}${note ? `, noted ${JSON.stringify(note)}` : ""}.${view.style.yellow(SOURCES[source])}`,
      renderMessages(messages, view),
    ]),
    ...(cursor ? [`More: ${view.suggest("read_session", { topic, cursor })}`] : []),
  ].join("\n");
}

/** A message's further lines are indented, so that none of them can pass for the start of another message. */
function renderMessages(messages: readonly ShownMessage[], { style }: PageView): string {
  const lines = messages.map((message, at) => {
    const source = renderSource(message, messages[at - 1]?.time.slice(0, 10));
    return `${message.role === "user" ? style.bold(source) : style.dim(source)}: ${(message.error ? `${message.text}\n${message.error}` : message.text).replace(/\n(?=.)/g, "\n  ")}`;
  });
  return fence(lines.join("\n"), "quoted");
}
