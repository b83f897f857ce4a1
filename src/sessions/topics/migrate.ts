import type { Context } from "../../core/context.js";
import { MASK } from "../../text/secrets/patterns.js";
import { changeTopic, loadTopics } from "./store.js";

/**
 * Some topics were stored with a part of their name masked. Only a caller knows that part, so such a topic is renamed
 * when a name that fits it is first given. Gives the name under which the topic now stands.
 */
export async function migrateMaskedName(name: string, context: Context): Promise<string> {
  const [only, ...others] = (await loadTopics(context)).topics.filter(({ topic }) => fits(topic, name));
  if (!only || others.length > 0) return name;
  if (context.readOnly) return only.topic;
  await changeTopic(name, context, (links) => (links.length > 0 ? links : only.links));
  await changeTopic(only.topic, context, () => []);
  return name;
}

function fits(stored: string, name: string): boolean {
  const [wanted, words] = [name.toLowerCase().split(" "), stored.toLowerCase().split(" ")];
  const fitsWord = (word: string, at: number): boolean => {
    const [start = "", ...rest] = word.split(MASK.toLowerCase());
    return rest.length > 0 ? Boolean(wanted[at]?.startsWith(start)) : word === wanted[at];
  };
  return stored.includes(MASK) && words.length === wanted.length && words.every(fitsWord);
}
