// The records of Gemini CLI 0.20 to 0.72.

import { type Fields, fields, records, text, textParts } from "../../kit/fields.js";
import { humanTextWithout, tagged } from "../../kit/human-text.js";
import { type Draft, TURN_START, turnEnd } from "../../kit/log-entry.js";
import { sum, usage } from "../../kit/usage.js";
import { callDrafts } from "./tools.js";

const humanText = humanTextWithout({
  tags: "session_context loaded_context state_snapshot hook_context system-reminder",
  starts: /^(?:This is the Gemini CLI\. We are setting up|System: (?:Potential loop detected|Please continue))/,
  appended: "--- Content from referenced files ---",
});

/**
 * One message or instruction. `$patch` is passed over on purpose: it trims what the model sees, and obeying it would
 * lose everything said before a /compress.
 */
export function decode(record: Fields): Draft[] {
  if (text(record.$rewindTo)) return [{ role: "signal", kind: "rewind_to", target: text(record.$rewindTo) }];
  const key = text(record.id) || undefined;
  const texts = textParts(record.displayContent ?? record.content);
  const [first = ""] = texts;
  switch (record.type) {
    case "user": {
      if (first.trimStart().startsWith("<state_snapshot>")) {
        // After the summary of a /compress, the turns that it keeps are written again under new ids.
        const summary = tagged(first, "state_snapshot").replace(/^[ \t]*<\/\w+>\n|<\/\w+>/gm, "");
        return [
          { role: "assistant", via: "summary", key, text: summary.replace(/<(\w+)>/g, "$1: ") },
          { role: "signal", kind: "replay" },
        ];
      }
      const typed = humanText(texts.join("\n"));
      return typed ? [TURN_START, { role: "user", key, text: typed }] : [];
    }
    case "gemini": {
      // A reply is written first without its calls, and a moment later again with them.
      const [said, calls] = [texts.join(""), records(record.toolCalls)];
      const { input, tool, cached, output, thoughts } = fields(record.tokens);
      return [
        { role: "signal", kind: "reply_start", id: key ?? "" },
        { role: "assistant", key, text: said },
        ...calls.flatMap(callDrafts),
        ...(said && calls.length === 0 ? [turnEnd("finished")] : []),
        ...usage({ id: key, input: sum(input, tool), cached, output: sum(output, thoughts) }),
      ];
    }
    case "info":
      if (first.startsWith("A potential loop was detected")) return [turnEnd("failed", first)];
      return first === "Request cancelled." ? [{ ...turnEnd("interrupted"), key }] : [];
    case "error":
      return first.startsWith("[API Error") ? [turnEnd("failed", first)] : [];
    default:
      return [];
  }
}
