import { existsSync } from "node:fs";
import type { Context } from "../../core/context.js";
import { WatchmateError } from "../../text/errors.js";
import { redact } from "../../text/redact.js";
import { findSessions, sessionsAt } from "../discovery/catalog.js";
import { type Session, type ShownMessage, showMessage } from "../model.js";
import { type LogLineRange, readRange } from "../reading/range.js";
import { withLog } from "../reading/reader.js";
import { isoTime } from "../time.js";
import { changeTopic, type Link, loadTopic, loadTopics, type Topic } from "./store.js";

const MAX_EXCERPT_CHARS = 250_000;

export type SourceState = "intact" | "changed" | "gone";

/** Ties lines of a session to a topic. Linking the same lines again renews the link. */
export async function linkTopic(
  name: string,
  target: { session: Session; lines: LogLineRange; note: string | undefined },
  context: Context,
): Promise<{ topic: Topic; link: Link }> {
  const { session, lines, note } = target;
  const { excerpt, endLine } = await readExcerpt(session, lines, context);
  if (excerpt.length === 0) {
    throw new WatchmateError(
      "not_found",
      `Session ${session.id} has no message in those lines; its log ends at line ${endLine}.`,
      "read_session and search_sessions show the line of each message.",
    );
  }
  if (excerpt.reduce((sum, { text }) => sum + text.length, 0) > MAX_EXCERPT_CHARS) {
    throw new WatchmateError(
      "too_large",
      `Those lines hold more than ${MAX_EXCERPT_CHARS} characters of conversation.`,
      "Link smaller ranges.",
    );
  }
  const link: Link = {
    session: session.id,
    agent: session.agent,
    path: session.path,
    first_line: lines[0],
    last_line: Math.min(lines[1], endLine),
    note: note && redact(note),
    linked_at: isoTime(context.now()),
    excerpt,
  };
  const same = (other: Link): boolean =>
    other.session === link.session && other.first_line === link.first_line && other.last_line === link.last_line;
  const topic = await changeTopic(name, context, (links) => [
    ...links.filter((other) => !same(other)),
    { ...link, note: link.note ?? links.find(same)?.note },
  ]);
  return { topic, link };
}

/** Removes a topic's links: all, those of one session, or those that touch some of its lines. The log need not exist. */
export async function unlinkTopic(
  name: string,
  only: { session: string | undefined; lines: LogLineRange | undefined },
  context: Context,
): Promise<{ topic: Topic; removed: number }> {
  const { session = "", lines } = only;
  await requireTopic(name, context);
  let removed = 0;
  const topic = await changeTopic(name, context, (links) => {
    const chosen = links.filter(
      (link) => (link.session.startsWith(session) || link.path === session) && (!lines || touches(link, lines)),
    );
    const ids = [...new Set(chosen.map((link) => link.session))];
    if (ids.length === 0)
      throw new WatchmateError("not_found", `No link of ${name} matches.`, "read_session with topic shows its links.");
    if ((session || lines) && ids.length > 1) {
      throw new WatchmateError("ambiguous", `That fits links in ${ids.join(", ")}.`, "Give one of these as session.");
    }
    removed = chosen.length;
    return links.filter((link) => !chosen.includes(link));
  });
  return { topic, removed };
}

export async function requireTopic(name: string, context: Context): Promise<Topic> {
  const topic = await loadTopic(name, context);
  if (topic) return topic;
  throw new WatchmateError(
    "not_found",
    `There is no topic ${JSON.stringify(name)}.`,
    "list_sessions with topics shows them.",
  );
}

/** Whether the log still says what the link kept. A log that was archived or compressed is found again by its id. */
export async function sourceState(link: Link, context: Context): Promise<SourceState> {
  const inPlace = existsSync(link.path) ? await sessionsAt(link.path, context) : [];
  const sessions =
    inPlace.length > 0
      ? inPlace
      : (await findSessions({ agent: link.agent, idPrefix: link.session }, context)).sessions;
  const session = sessions.find(({ id }) => id === link.session);
  if (!session) return inPlace.some(({ storage }) => storage !== "database") ? "changed" : "gone";
  const { excerpt } = await readExcerpt(session, [link.first_line, link.last_line], context);
  const content = (messages: readonly ShownMessage[]): string =>
    JSON.stringify(messages.map(({ line, role, text, mark }) => [line, role, text, mark === "rewound"]));
  return content(excerpt) === content(link.excerpt) ? "intact" : "changed";
}

/** The topics that are linked to some of these lines of a session. */
export async function topicsOn(
  session: Session,
  lines: LogLineRange,
  context: Context,
): Promise<{ topic: string; lines: string }[]> {
  return (await loadTopics(context)).topics.flatMap(({ topic, links }) =>
    links
      .filter((link) => link.session === session.id && touches(link, lines))
      .map((link) => ({ topic, lines: linesOfLink(link) })),
  );
}

export function linesOfLink(link: Link): string {
  return `${link.first_line}-${link.last_line}`;
}

function touches(link: Link, [first, last]: LogLineRange): boolean {
  return link.first_line <= last && link.last_line >= first;
}

function readExcerpt(
  session: Session,
  lines: LogLineRange,
  context: Context,
): Promise<{ excerpt: ShownMessage[]; endLine: number }> {
  return withLog(session, context, async (log) => {
    const { steps } = await readRange(log, { lines, enoughChars: MAX_EXCERPT_CHARS });
    return { excerpt: steps.map(showMessage), endLine: log.blocks.at(-1)?.lastLine ?? 0 };
  });
}
