import type { Context } from "../../core/context.js";
import { oneLine } from "../../text/format.js";
import { redact } from "../../text/redact.js";
import { MASK } from "../../text/secrets/patterns.js";
import { migrateMaskedName } from "./migrate.js";
import { loadTopic, loadTopics } from "./store.js";

/** The name under which a topic is stored, given by that name or as a listing shows it. */
export async function topicName(given: string, context: Context): Promise<string> {
  const name = oneLine(given);
  if (await loadTopic(name, context)) return name;
  if (!name.includes(MASK)) return migrateMaskedName(name, context);
  const [only, ...others] = (await loadTopics(context)).topics.filter(({ topic }) => redact(topic) === name);
  return only && others.length === 0 ? only.topic : name;
}

/** A name is not masked for the caller who gave it. */
export function shownName(stored: string, given: string): string {
  return stored.toLowerCase() === oneLine(given).toLowerCase() ? stored : redact(stored);
}
