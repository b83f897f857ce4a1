import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { runTool } from "../../src/core/tool.js";
import { loadTool } from "../../tools/index.js";
import { sandbox } from "../helpers/test-sandbox.js";

export const START_MS = Date.parse("2026-03-01T10:00:00Z");
export const at = (minutes) => new Date(START_MS + minutes * 60_000).toISOString();
export const fixture = (name) => path.resolve("test/fixtures/sessions", name);
export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const said = (messages) => messages.map(({ role, text, mark }) => `${role}${mark ? ` (${mark})` : ""}: ${text}`);
export const texts = (quotes) => quotes.map(({ text }) => text);

const claudeRecord = (type, content, minutes, more) => ({
  type,
  message: { role: type, content },
  uuid: randomUUID(),
  timestamp: at(minutes),
  cwd: "/work/shop",
  ...more,
});

export const claude = {
  user: (content, minutes = 0, more = {}) => claudeRecord("user", content, minutes, more),
  says: (text, minutes = 0, more = {}) => claudeRecord("assistant", [{ type: "text", text }], minutes, more),
  calls: (id, name, input, minutes = 0) => claudeRecord("assistant", [{ type: "tool_use", id, name, input }], minutes),
  result: (id, content, minutes = 0, block = {}, more = {}) =>
    claudeRecord("user", [{ type: "tool_result", tool_use_id: id, content, ...block }], minutes, more),
};

export const codex = {
  meta: (payload, minutes = 0) => ({
    timestamp: at(minutes),
    type: "session_meta",
    payload: { cwd: "/work/shop", ...payload },
  }),
  event: (payload, minutes = 0) => ({ timestamp: at(minutes), type: "event_msg", payload }),
  item: (payload, minutes = 0) => ({ timestamp: at(minutes), type: "response_item", payload }),
  user: (message, minutes = 0) => codex.event({ type: "user_message", message }, minutes),
  says: (message, minutes = 0) => codex.event({ type: "agent_message", message }, minutes),
  copy: (role, text, minutes = 0) =>
    codex.item({ type: "message", role, content: [{ type: "input_text", text }] }, minutes),
};

export const gemini = {
  header: (sessionId, more = {}) => ({ sessionId, projectHash: "0", startTime: at(0), ...more }),
  message: (id, type, content, minutes = 0, more = {}) => ({ id, timestamp: at(minutes), type, content, ...more }),
};

/** A sandbox whose tools run in this process on one host, as in a server, an hour after the logs start. */
export async function logHome({ env = {}, cwd = "/work/shop", nowMs = START_MS + 3_600_000 } = {}) {
  const box = sandbox();
  const host = await box.context({}, { cwd, env, now: () => nowMs });
  const run = async (name, args = {}, call = {}) => runTool(await loadTool(name), args, host, call);
  const data = async (...given) => (await run(...given)).data;
  return {
    ...box,
    host,
    data,
    text: async (name, args, call = {}) => (await run(name, args, { maxChars: 12_000, ...call })).text(),
    log: (records) => box.write(`logs/${randomUUID()}.jsonl`, jsonl(records)),
    read: async (session, args = {}) => said((await data("read_session", { session, ...args })).messages),
    claudeLog: (id, records, cwd = "/work/shop") =>
      box.write(
        `.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, "-").slice(0, 200)}/${id}.jsonl`,
        jsonl(records.map((record) => ({ sessionId: id, ...record, cwd }))),
      ),
    codexLog: (id, records, meta = {}) =>
      box.write(
        `.codex/sessions/2026/03/01/rollout-2026-03-01T10-00-00-${id}.jsonl`,
        jsonl([codex.meta({ id, ...meta }), ...records]),
      ),
    geminiLog(id, records, cwd = "/work/shop") {
      box.write(`.gemini/tmp/${path.basename(cwd)}/.project_root`, cwd);
      const name = `.gemini/tmp/${path.basename(cwd)}/chats/session-2026-03-01T10-00-${id.slice(0, 8)}.jsonl`;
      return box.write(name, jsonl([gemini.header(id), ...records]));
    },
    opencodeDatabase: () => box.write(".local/share/opencode/opencode.db", fs.readFileSync(fixture("opencode.db"))),
  };
}

export const OPENCODE_SESSION = "ses_d544f82b9ffeSPIETbxWEUuRQT";

/** A zstd frame of stored blocks, followed by `runs` blocks that each repeat one byte 128 k times. */
export function zstdFrame(content, { runs = 0, window = 0x58 } = {}) {
  const header = (size, type, last) => Buffer.from(Uint32Array.of((size << 3) | (type << 1) | last).buffer, 0, 3);
  const body = Buffer.from(content);
  const blocks = [];
  for (let from = 0; from < body.length; from += 65_536) {
    const piece = body.subarray(from, from + 65_536);
    blocks.push(header(piece.length, 0, 0), piece);
  }
  for (let run = 0; run < runs; run++) blocks.push(header(131_072, 1, 0), Buffer.from("x"));
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, window]), ...blocks, header(0, 0, 1)]);
}
