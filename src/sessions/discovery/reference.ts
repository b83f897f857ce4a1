/** Splits a session as a caller names it into a log's path and an id. One session of a database is `PATH#ID`. */
export function parseReference(given: string): { file: string | undefined; id: string } {
  if (!/[/.]/.test(given)) return { file: undefined, id: given };
  const [, file = given, id = ""] = /^(.+)#([\w-]+)$/.exec(given) ?? [];
  return { file, id };
}
