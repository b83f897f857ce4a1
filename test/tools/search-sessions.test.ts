import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { runTool } from "../../src/core/tool.js";
import { searchSessions } from "../../tools/search-sessions.js";
import { claude, jsonl, logHome, texts } from "../sessions/logs.js";

const search = async (home, query, args) => texts((await home.data("search_sessions", { query, ...args })).matches);
const cacheFiles = (home) =>
  fs.readdirSync(`${home.home}/state/cache/sessions`).map((name) => `${home.home}/state/cache/sessions/${name}`);

test("words, phrases and CJK, ranked, in the conversation only", async () => {
  const home = await logHome();
  home.claudeLog("a", [
    claude.says("The syntax is fine.", 0),
    claude.says(`${"Some other words. ".repeat(40)}Then the rate of tax.`, 1),
    claude.user("Round the TAX\nrate down", 55),
    claude.result("t", "tax rate in a tool's output", 3),
    claude.user("請更新優惠券的文件，用ＵＴＣ", 4),
  ]);
  expect(await search(home, "tax")).toEqual([
    "Round the TAX rate down",
    expect.stringMatching(/^….*rate of tax\.$/),
    "The syntax is fine.",
  ]);
  expect(await search(home, "rate tax?")).toHaveLength(2);
  expect(await search(home, '"tax rate"')).toEqual(["Round the TAX rate down"]);
  expect(await search(home, "優惠 utc")).toHaveLength(1);
  expect(await search(home, "(a+)+$")).toEqual([]);
  expect(await search(home, "tax", { since: "10m" })).toHaveLength(1);
  expect(await home.text("search_sessions", { query: "tax", limit: 1 })).toMatchInlineSnapshot(`
    "3 matches in 1 session of /work/shop; the best 1 are shown. Times are UTC.
    \`\`\`quoted
    a (claude) L3 2026-03-01 10:55 user
      Round the TAX rate down
    \`\`\`
    Read around the first: read_session {"session":"a","lines":"1-23"}"
  `);
  await expect(search(home, '""')).rejects.toThrow(/0 words/);
});

test("this project unless all are asked for; a record that a resumed session repeats counts once", async () => {
  const home = await logHome();
  const record = claude.user("waxwing here");
  home.claudeLog("a", [record]);
  home.claudeLog("resumed", [record]);
  home.claudeLog("b", [claude.user("waxwing there")], "/work/other");
  expect(await search(home, "waxwing")).toEqual(["waxwing here"]);
  expect(await search(home, "waxwing", { cwd: "/work/other" })).toEqual(["waxwing there"]);
  expect(await search(home, "waxwing", { all_projects: true })).toHaveLength(2);
});

test("a live session's newest message is found at once, and a replaced log's old ones are not", async () => {
  const home = await logHome();
  const log = home.claudeLog("a", [claude.user("waxwing one")]);
  expect(await search(home, "waxwing")).toHaveLength(1);
  fs.appendFileSync(log, JSON.stringify({ ...claude.says("waxwing two"), uuid: undefined }));
  expect(await search(home, "waxwing")).toHaveLength(2);
  fs.appendFileSync(log, `\n${jsonl([claude.says("waxwing three")])}`);
  expect(await search(home, "waxwing")).toHaveLength(3);
  expect((await home.call("search_sessions", { query: "three", session: "a" })).matches).toMatchObject([{ line: 3 }]);
  home.claudeLog("a", [claude.user(`waxwing anew ${"and longer ".repeat(100)}`)]);
  expect(await search(home, "waxwing")).toEqual([expect.stringContaining("anew")]);
});

test("a first search that runs out of time says so, and the next goes on", async () => {
  const home = await logHome();
  for (const id of ["a", "b", "c"]) home.claudeLog(id, [claude.user("waxwing")]);
  let nowMs = 0;
  const progress = () => {
    nowMs += 30_000;
  };
  const host = await home.context({}, { cwd: "/work/shop", now: () => nowMs });
  const run = async () =>
    (await runTool(searchSessions, { query: "waxwing" }, host, { surface: "mcp", progress })).data;
  expect(await run()).toMatchObject({ total: 2, warnings: [expect.stringContaining("1 older log still to read")] });
  expect(await run()).toMatchObject({ total: 3, warnings: [] });
});

test("the cache is private and redacted, and safe to share, damage, delete or lack", async () => {
  const home = await logHome();
  for (let index = 0; index < 10; index++)
    home.claudeLog(`s${index}`, [claude.user(`waxwing ghp_${"a1B2".repeat(9)}`)]);
  const fresh = () => home.call("search_sessions", { query: "waxwing", all_projects: true });
  for (const result of await Promise.all([fresh(), fresh(), fresh()]))
    expect(result).toMatchObject({ total: 10, warnings: [] });
  const files = cacheFiles(home);
  expect(files).toHaveLength(10);
  expect([files[0], path.dirname(files[0])].map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(fs.readFileSync(files[0], "utf8")).toContain("waxwing [REDACTED]");
  expect(await search(home, "a1B2")).toEqual([]);
  fs.writeFileSync(files[0], fs.readFileSync(files[0], "utf8").replace("waxwing", "damaged"));
  fs.rmSync(files[1]);
  expect((await fresh()).total).toBe(10);
  fs.rmSync(`${home.home}/state/cache`, { recursive: true });
  home.write("state/cache", "a file in the way");
  expect(await fresh()).toMatchObject({ total: 10, warnings: [expect.stringContaining("cache cannot be written")] });
});

test("a question is ranked by any of its telling words, in any script, and the result says so", async () => {
  const home = await logHome();
  home.claudeLog("a", [
    claude.says("We dropped the bind mount, since it was empty."),
    claude.says("The amount is right, and we did it."),
    claude.says("ビルドは依存関係のせいで失敗しました"),
  ]);
  expect(await search(home, "why did we drop bind mounts?")).toEqual([
    "We dropped the bind mount, since it was empty.",
  ]);
  expect(await search(home, "なぜビルドが失敗したのか")).toEqual(["ビルドは依存関係のせいで失敗しました"]);
  expect(await home.text("search_sessions", { query: "dropping mounts" })).toContain("any of: drop, mount.");
  expect(await search(home, "what did they")).toEqual([]);
});

test("errors and summaries are found, and can be read with tools", async () => {
  const home = await logHome();
  home.claudeLog("a", [
    claude.calls("1", "Bash", { command: "go build" }),
    claude.result("1", "waxwing declared and not used", 0, { is_error: true }),
    claude.user("Summary:\nThe waxwing is half done.", 1, { isCompactSummary: true }),
  ]);
  const { matches } = await home.data("search_sessions", { query: "waxwing" });
  expect(matches.sort((a, b) => a.line - b.line)).toMatchObject([
    { line: 2, role: "tool", mark: "failed" },
    { line: 3, role: "assistant", via: "summary" },
  ]);
  expect(await home.text("read_session", { session: "a", tools: true })).toContain(
    "go build\n  waxwing declared and not used",
  );
});

test("file finds who touched a path, and narrows a query to those sessions", async () => {
  const home = await logHome();
  home.claudeLog("editor", [
    claude.user("waxwing one"),
    claude.calls("1", "Write", { file_path: "/work/shop/src/cart.js" }),
  ]);
  home.claudeLog("reader", [claude.calls("2", "Bash", { command: "cat src/cart.js" }, 5)]);
  home.claudeLog("other", [
    claude.user("waxwing two"),
    claude.calls("3", "Write", { file_path: "/work/shop/src/go-cart.js" }),
  ]);
  for (const file of ["cart.js", "./src/cart.js", "/work/shop/src/cart.js"]) {
    expect(await search(home, undefined, { file })).toEqual([
      "edited /work/shop/src/cart.js",
      "read /work/shop/src/cart.js",
    ]);
  }
  expect(await search(home, undefined, { file: "src/" })).toHaveLength(3);
  expect(await search(home, "waxwing", { file: "cart.js" })).toEqual(["waxwing one"]);
  await expect(search(home, undefined)).rejects.toThrow(/query is missing/);
});
