import type { Context } from "../../core/context.js";
import type { ShownMessage } from "../model.js";
import { type Cursor, cursorAt, takePage } from "../render/page.js";
import { linesOfLink, requireTopic, type SourceState, sourceState, topicName } from "./links.js";

const MAX_LINKS_PER_PAGE = 10;
const LINK_CHARS = 180;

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

/** The conversation behind a topic as it was linked, and whether each log still says the same. */
export async function readTopic(name: string, cursor: Cursor, room: number, context: Context): Promise<TopicPage> {
  const { topic, links } = await requireTopic(topicName(name), context);
  const end = Number.isFinite(room) ? cursor.place + MAX_LINKS_PER_PAGE : links.length;
  const headers = links.slice(cursor.place, end).reduce((sum, { note = "" }) => sum + LINK_CHARS + note.length, 0);
  const messages = links.slice(0, end).flatMap(({ excerpt }, link) => excerpt.map((message) => ({ ...message, link })));
  const { page, next } = takePage(messages, ({ link }) => link, cursor, room - headers);
  const shown: TopicPage["links"] = [];
  for (const [index, link] of links.entries()) {
    const own = page.filter((message) => message.link === index).map(({ link: _, ...message }) => message);
    if (own.length === 0) continue;
    const { session, path, note, linked_at } = link;
    shown.push({
      session,
      path,
      lines: linesOfLink(link),
      note,
      linked_at,
      source: await sourceState(link, context),
      messages: own,
    });
  }
  return {
    topic,
    total_links: links.length,
    links: shown,
    next_cursor: next ?? (end < links.length ? cursorAt(end) : undefined),
  };
}
