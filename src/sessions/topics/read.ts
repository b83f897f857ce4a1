import type { Context } from "../../core/context.js";
import { renderTopic, type TopicPage } from "../render/messages.js";
import { cursorAt, type PageCursor, roomBeside, takePage } from "../render/page.js";
import { linesOfLink, requireTopic, sourceState } from "./links.js";
import { shownName, topicName } from "./names.js";

const MAX_LINKS_PER_PAGE = 10;

/** The conversation behind a topic as it was linked, and whether each log still says the same. */
export async function readTopic(name: string, cursor: PageCursor, context: Context): Promise<TopicPage> {
  const { topic, links } = await requireTopic(await topicName(name, context), context);
  const end = Number.isFinite(context.maxChars) ? cursor.place + MAX_LINKS_PER_PAGE : links.length;
  const room = roomBeside(context.maxChars, (messages, next_cursor, view) => {
    const longest = links
      .slice(cursor.place, end)
      .map((link) => ({ ...link, note: link.note, lines: linesOfLink(link), source: "changed" as const, messages }));
    return renderTopic({ topic, total_links: links.length, links: longest, next_cursor }, view);
  });
  const messages = links.slice(0, end).flatMap(({ excerpt }, link) => excerpt.map((message) => ({ ...message, link })));
  const { page, next } = takePage(messages, ({ link }) => link, cursor, room);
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
    topic: shownName(topic, name),
    total_links: links.length,
    links: shown,
    next_cursor: next ?? (end < links.length ? cursorAt(end) : undefined),
  };
}
