import * as z from "zod";
import { clip, oneLine } from "../../text/format.js";
import type { LogMessage } from "../model.js";
import { HEADINGS, type Heading, MAX_QUOTE_CHARS } from "./quotes.js";
import { withWhatItAnswers } from "./replies.js";

/** A quotation that was found in the log, in the log's own spelling. */
export interface ModelPick {
  line: number;
  role: LogMessage["role"];
  heading: Heading;
  text: string;
  overruledBy: number | undefined;
}

const item = z.object({
  line: z.number(),
  heading: z.enum(HEADINGS),
  quote: z.string(),
  overruled_by: z.number().nullish(),
});

export const picksSchema = {
  type: "object",
  additionalProperties: false,
  required: ["quotes"],
  properties: {
    quotes: {
      type: "array",
      items: {
        type: "object",
        additionalProperties: false,
        required: ["line", "heading", "quote", "overruled_by"],
        properties: {
          line: { type: "integer" },
          heading: { type: "string", enum: HEADINGS },
          quote: { type: "string" },
          overruled_by: { type: "integer" },
        },
      },
    },
  },
};

/** Keeps the quotes that stand on their line, or else in exactly one other message. A reply with only false ones will not do. */
export function acceptPicks(json: unknown, messages: readonly LogMessage[]): ModelPick[] | undefined {
  const given = z.object({ quotes: z.array(z.unknown()) }).safeParse(json).data?.quotes;
  const picks = (given ?? []).slice(0, 200).flatMap((each): ModelPick[] => {
    const { data } = item.safeParse(each);
    if (!data) return [];
    const pattern = patternOf(data.quote);
    const holders = messages.filter(({ text }) => pattern?.test(text));
    const message = holders.find(({ line }) => line === data.line) ?? (holders.length === 1 ? holders[0] : undefined);
    if (!message) return [];
    const words = oneLine(pattern?.exec(message.text)?.[0] ?? "");
    const before = messages[messages.indexOf(message) - 1];
    const opens = message.role === "user" && before?.role === "assistant" && oneLine(message.text).startsWith(words);
    const text = clip((opens && withWhatItAnswers(words, before.text)?.text) || words, MAX_QUOTE_CHARS);
    const overruledBy = messages.find(({ line }) => line === data.overruled_by && line > message.line)?.line;
    return [{ line: message.line, role: message.role, heading: data.heading, text, overruledBy }];
  });
  return given && (picks.length > 0 || given.length === 0) ? picks : undefined;
}

/** Models drop Markdown's marks and change spaces, so only the letters and digits must match. */
function patternOf(quote: string): RegExp | undefined {
  const letters = quote.slice(0, 2 * MAX_QUOTE_CHARS).match(/[\p{L}\p{N}]/gu);
  return letters ? new RegExp(`\`?${letters.join("[^\\p{L}\\p{N}]{0,20}")}[\`)"']*[.!?。！？]?`, "iu") : undefined;
}
