import { sha256 } from "../../text/format.js";
import { type Entry, isSpeech, type Message, type Session } from "../model.js";
import { logKey } from "../reading/reader.js";
import { settle } from "../reading/settle.js";
import { fold } from "./query.js";

/**
 * A session's messages, ready to be scanned. What ranking needs of each message is kept in lists beside it, since
 * visiting the messages themselves, which lie all over the heap, takes longer than the scan.
 */
export interface Conversation {
  messages: Message[];
  /** The folded texts as bytes, joined by line ends, which no query holds. */
  folded: string;
  /** Where each message ends in `folded`. */
  ends: number[];
  /** A number that is the same wherever the message's record is repeated, as in a resumed session. */
  identities: number[];
  times: number[];
  boosts: number[];
  inherited: boolean[];
}

export function prepareConversation(entries: readonly Entry[], session: Session): Conversation {
  const messages = settle(entries, session).filter(isSpeech);
  const texts = messages.map(({ text }) => fold(text));
  let end = 0;
  return {
    messages,
    folded: toBytes(texts.join("\n")),
    ends: texts.map((text) => {
      end += Buffer.byteLength(text) + 1;
      return end;
    }),
    identities: messages.map(({ key, line, timeMs }, at) =>
      hash(`${key ?? `${logKey(session)} ${line} ${at}`} ${timeMs}`),
    ),
    times: messages.map(({ timeMs }) => timeMs),
    boosts: messages.map(({ role, mark }) => (role === "user" ? 1.25 : 1) * (mark === "rewound" ? 0.5 : 1)),
    inherited: messages.map(({ mark }) => mark === "inherited"),
  };
}

/** UTF-8, one character for each byte. One wide character would make a whole string wide, and slower to search. */
export function toBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

function hash(text: string): number {
  return Number.parseInt(sha256(text).slice(0, 13), 16);
}
