import type { Context } from "../../core/context.js";
import { oneLine } from "../../text/format.js";
import { redact } from "../../text/redact.js";
import { MASK } from "../../text/secrets/patterns.js";
import { loadTopic, loadTopics } from "./store.js";

/** The name under which a topic is stored. The first release masked what looked like a secret in it, as listings do. */
export async function topicName(given: string, context: Context): Promise<string> {
  const [name, masked] = [oneLine(given), oneLine(redact(given))];
  if (await loadTopic(name, context)) return name;
  if (masked !== name) return (await loadTopic(masked, context)) ? masked : name;
  const listed = name.includes(MASK)
    ? (await loadTopics(context)).topics.filter(({ topic }) => redact(topic) === name)
    : [];
  return listed.length === 1 ? (listed[0]?.topic ?? name) : name;
}

/** The same for reading, which also finds a name that an earlier release masked by other rules than today's. */
export async function readableName(given: string, context: Context): Promise<string> {
  const name = await topicName(given, context);
  if (await loadTopic(name, context)) return name;
  const fits = (stored: string): boolean => {
    const [wanted, words] = [name.toLowerCase().split(" "), stored.toLowerCase().split(" ")];
    const fitsWord = (word: string, at: number): boolean => {
      const [start = "", ...rest] = word.split(MASK.toLowerCase());
      return rest.length > 0 ? Boolean(wanted[at]?.startsWith(start)) : word === wanted[at];
    };
    return words.length === wanted.length && words.every(fitsWord);
  };
  const [only, ...others] = (await loadTopics(context)).topics.filter(({ topic }) => fits(topic));
  return only && others.length === 0 ? only.topic : name;
}

/** A name is not masked for the caller who gave it. */
export function shownName(stored: string, given: string): string {
  return stored.toLowerCase() === oneLine(given).toLowerCase() ? stored : redact(stored);
}
