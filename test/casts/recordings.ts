import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { runTool } from "../../src/core/tool.js";
import { readCast } from "../../tools/read-cast.js";
import { sandbox } from "../helpers/test-sandbox.js";

export const AGENT_CASTS = ["claude-fullscreen", "claude-inline", "codex-coupons", "gemini"];

export const fixture = (name) => path.resolve("test/fixtures/casts", name);

export const fixtureText = (name) => zlib.gunzipSync(fs.readFileSync(fixture(`${name}.cast.gz`))).toString();

/** A recording's text. An event is `[seconds, output]` or `[seconds, code, data]`, with seconds from the start. */
export function cast(events, { version = 2, cols = 80, rows = 24, ...header } = {}) {
  const full = events.map((event) => (event.length === 2 ? [event[0], "o", event[1]] : event));
  const intervals = full.map(([time, ...rest], at) => [Number((time - (full[at - 1]?.[0] ?? 0)).toFixed(6)), ...rest]);
  if (version === 1) {
    const stdout = intervals.map(([delay, , data]) => [delay, data]);
    return JSON.stringify({ version, width: cols, height: rows, ...header, stdout }, null, 2);
  }
  const size = version === 2 ? { width: cols, height: rows } : { term: { cols, rows } };
  return [{ version, ...size, ...header }, ...(version === 2 ? full : intervals)]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
}

/** A recording that prints one line a second. */
export const printing = (lines, options) =>
  cast(
    lines.map((line, at) => [at + 1, `${line}\r\n`]),
    options,
  );

/** A sandbox with a context, and a way to run a tool in this process. */
export async function workbench(env = {}) {
  const box = sandbox(env);
  const context = await box.context();
  let files = 0;
  const tool = async (definition, args) => (await runTool(definition, args, context)).data;
  const save = (content, name = `${files++}.cast`) => box.write(name, content);
  const read = (content, args) => tool(readCast, { path: save(content), ...args });
  const texts = async (events, options) => (await read(cast(events, options))).lines.map(({ text }) => text);
  return { ...box, context, tool, save, read, texts };
}

/** Frames of raw blocks, as `zstd` would append them. Node 20 cannot compress. */
export function zstd(...parts) {
  const frameOf = (part) => {
    const data = Buffer.from(part);
    const block = Buffer.alloc(3);
    block.writeUIntLE((data.length << 3) | 1, 0, 3);
    return Buffer.concat([Buffer.from("28b52ffd0050", "hex"), block, data]);
  };
  return Buffer.concat(parts.map(frameOf));
}
