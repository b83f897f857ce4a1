import fs from "node:fs";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { readDatabase } from "../../src/system/sqlite.js";
import { logHome, OPENCODE_SESSION, START_MS } from "./logs.js";

/** Stands in for OpenCode. Its process is this one, so it must stay open while watchmate reads. */
function writer(file) {
  const database = new Database(file);
  onTestFinished(() => database.close());
  return database;
}

test("the real database gives the conversation, without the compaction's summary", async () => {
  const home = await logHome();
  home.opencodeDatabase();
  const lines = await home.read(OPENCODE_SESSION);
  expect(lines.filter((line) => line.startsWith("user")).slice(1)).toEqual([
    "user: How long should a hold last? → 15 minutes",
    "user: Looks right, build it. Return a result object, never throw.",
    "user (interrupted): Maybe rewrite everything in TypeScript too?",
    "user: No, stay with plain JavaScript. We release on Thursday, so keep the diff small.",
    "user: Commit that for me please.",
  ]);
  expect(lines[lines.indexOf("user: Commit that for me please.") - 1]).toMatch(/^assistant: Agreed, no migration/);
});

test("stale read: what is only in the write-ahead log is seen, as is a change in place", async () => {
  const home = await logHome();
  const file = home.opencodeDatabase();
  const database = writer(file);
  database.exec("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0");
  const server = await home.connect();
  const search = async (query) => (await server.tool("search_sessions", { query, all_projects: true })).text;
  expect(await search("zebrafinch")).toMatch(/^No match/);
  const later = Date.parse("2027-01-01");
  database.exec(`INSERT INTO message VALUES ('m', '${OPENCODE_SESSION}', ${later}, ${later}, '{"role":"user"}');
    INSERT INTO part VALUES ('p', 'm', '${OPENCODE_SESSION}', ${later}, ${later}, '{"type":"text","text":"a zebrafinch"}')`);
  expect(fs.statSync(`${file}-wal`).size).toBeGreaterThan(0);
  expect(await search("zebrafinch")).toMatch(/^1 match/);
  database.exec(
    `UPDATE part SET data = '{"type":"text","text":"a waxwing"}', time_updated = time_updated + 1 WHERE id = 'p'`,
  );
  expect(await search("waxwing")).toMatch(/^1 match/);
});

test("reading again and again leaves no more files open", async () => {
  const home = await logHome();
  home.opencodeDatabase();
  await home.read(OPENCODE_SESSION);
  const before = fs.readdirSync("/dev/fd").length;
  for (let round = 0; round < 30; round++) await home.read(OPENCODE_SESSION);
  expect(fs.readdirSync("/dev/fd").length).toBeLessThanOrEqual(before);
});

test("the database cannot be written through the reader", async () => {
  const home = await logHome();
  const file = home.opencodeDatabase();
  const before = fs.readFileSync(file);
  await expect(readDatabase(file, home.host, (query) => query("DELETE FROM part RETURNING id"))).rejects.toThrow(
    /readonly/,
  );
  expect(fs.readFileSync(file).equals(before)).toBe(true);
});

test("format drift: OpenCode 2's tables are read, and unknown ones are a warning", async () => {
  const home = await logHome();
  const database = writer(home.write(".local/share/opencode/opencode.db", ""));
  database.exec("CREATE TABLE credential (token)");
  expect((await home.data("list_sessions")).warnings).toEqual([expect.stringContaining("none of the tables")]);
  database.exec(`CREATE TABLE session_v2 (id, parent_id, directory, title, revert, time_created, time_updated);
    CREATE TABLE session_message (id, session_id, type, seq, time_created, time_updated, data);
    INSERT INTO session_v2 VALUES ('ses_2', NULL, '/work/shop', 'Tax', '{"messageID":"d"}', ${START_MS}, ${START_MS});
    INSERT INTO session_message VALUES
      ('a', 'ses_2', 'user', 1, ${START_MS}, 1, '{"text":"Add tax"}'),
      ('b', 'ses_2', 'synthetic', 2, ${START_MS}, 1, '{"text":"Carry on"}'),
      ('c', 'ses_2', 'assistant', 3, ${START_MS}, 1, '{"content":[{"type":"reasoning","text":"Hm"},{"type":"text","text":"Added."}]}'),
      ('d', 'ses_2', 'user', 4, ${START_MS}, 1, '{"text":"Remove it"}')`);
  expect(await home.read("ses_2")).toEqual(["user: Add tax", "assistant: Added.", "user (rewound): Remove it"]);
});
