import { fields, records, text } from "../../kit/fields.js";
import type { FileFormat } from "../../kit/log-source.js";
import { epochMs } from "./database.js";

/** The JSON document that `opencode export` (1.4) prints. Its parts become the same records as a database's. */
export const exported = (isOwnRelease: (major: number) => boolean): FileFormat => ({
  claims: ({ info }) =>
    text(fields(info).id).startsWith("ses_") &&
    "directory" in fields(info) &&
    isOwnRelease(Number.parseInt(text(fields(info).version), 10) || 0),
  async header({ info }) {
    const { id, directory, title, parentID, time } = fields(info);
    if (!text(id)) return undefined;
    const startedMs = epochMs(fields(time).created);
    return { id: text(id), cwd: text(directory), title: text(title), parent: text(parentID) || undefined, startedMs };
  },
  messagesIn: (document) =>
    records(document.messages).flatMap(({ info: message, parts }) =>
      records(parts).map((part, at, all) => {
        const place = { first: at === 0, last: at === all.length - 1 };
        return { id: part.id, messageId: fields(message).id, message, part, ...place };
      }),
    ),
  timeOf: ({ message, part }) =>
    epochMs(fields(fields(part).time).start) || epochMs(fields(fields(message).time).created) || undefined,
});
