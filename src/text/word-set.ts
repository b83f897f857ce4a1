/** The words of a list that has white space between them. */
export function wordsIn(list: string): string[] {
  return list.split(/\s+/).filter(Boolean);
}

export function wordSet(list: string): ReadonlySet<string> {
  return new Set(wordsIn(list));
}
