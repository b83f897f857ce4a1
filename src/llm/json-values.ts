import { parseJson } from "../text/json.js";

/** Bounds the work on a reply that is full of brackets. */
const MAX_FAILED_STARTS = 200;

/** The outermost JSON objects and arrays in a text, whether it is bare JSON, fenced, or prose around them. */
export function* jsonValuesIn(reply: string): Generator<unknown> {
  // Local reasoning models put their drafts before the answer.
  const text = reply.trimStart().startsWith("<think>") ? reply.slice(reply.indexOf("</think>") + 1) : reply;
  const opener = /[{[]/g;
  let failures = 0;
  for (let match = opener.exec(text); match && failures < MAX_FAILED_STARTS; match = opener.exec(text)) {
    const end = closerOf(text, match.index);
    const value = end === undefined ? undefined : parseJson(text.slice(match.index, end));
    if (end === undefined || value === undefined) failures++;
    else {
      opener.lastIndex = end;
      yield value;
    }
  }
}

function closerOf(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at + 1;
  }
  return undefined;
}
