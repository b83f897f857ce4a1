import path from "node:path";
import type { LogSource } from "../../kit/log-source.js";
import { agentFolder } from "../../kit/side-file.js";
import type { Naming } from "../naming.js";
import { database } from "./database.js";
import { exported } from "./export.js";
import { decode } from "./records.js";

export function logsNamed({ name, titleStart, isOwnRelease }: Naming): LogSource {
  return {
    folders: (place) => [path.join(agentFolder(place, "XDG_DATA_HOME", path.join(".local", "share")), name)],
    layout: {
      depth: 0,
      file: new RegExp(`^${name}(?:-[\\w.-]+)?\\.db$`),
      mayHoldId: (idPrefix) => "ses_".startsWith(idPrefix.slice(0, 4)),
    },
    database,
    files: exported(isOwnRelease),
    decode,
    instructionFiles: ["AGENTS.md"],
    logsPending: true,
    // A session has no title until a model has named it. OpenCode 1.19 cuts a long one and adds dots.
    async sessionsOf({ title = "" }, { inProject }) {
      if (!title.startsWith(titleStart)) return undefined;
      const shown = title.slice(titleStart.length).trim();
      const start = /^(.{20,}?)(?:\.\.\.|…)$/.exec(shown)?.[1];
      return (await inProject()).filter((each) => each.title === shown || (start && each.title?.startsWith(start)));
    },
  };
}
