import fs from "node:fs";
import { expect, test } from "vitest";
import { claude, codex, fixture, jsonl, logHome, texts, zstdFrame } from "../sessions/logs.js";

async function linkedHome() {
  const home = await logHome();
  const log = home.claudeLog("aaa", [
    claude.user("Add coupons"),
    claude.says("One per order.", 1),
    claude.user("Other things", 2),
  ]);
  const rollout = home.codexLog("ccc", [codex.user("Expire coupons in UTC")]);
  await home.data("link_session", { topic: "Coupons", session: "aaa", lines: "1-2", note: "the idea" });
  await home.data("link_session", { topic: "coupons", session: "ccc", lines: "2-" });
  const sources = async () => (await home.data("read_session", { topic: "coupons" })).links.map(({ source }) => source);
  return { ...home, log, rollout, sources };
}

test("a topic gives the conversation behind it, is listed, and shows on its lines", async () => {
  const home = await linkedHome();
  expect(await home.text("read_session", { topic: "COUPONS" })).toMatchInlineSnapshot(`
    "Topic "Coupons" has 2 links. Times are UTC.
    Session aaa, lines 1-2, noted "the idea".
    \`\`\`quoted
    L1 2026-03-01 10:00 user: Add coupons
    L2 10:01 assistant: One per order.
    \`\`\`
    Session ccc, lines 2-2.
    \`\`\`quoted
    L2 2026-03-01 10:00 user: Expire coupons in UTC
    \`\`\`"
  `);
  expect((await home.data("list_sessions", { topics: true })).topics).toEqual([
    { topic: "Coupons", links: 2, sessions: ["aaa", "ccc"] },
  ]);
  expect(await home.text("read_session", { session: "aaa", lines: "2-3" })).toContain(
    'Topics on these lines: "Coupons" (1-2).',
  );
  expect((await home.data("read_session", { session: "aaa", lines: 3 })).topics).toEqual([]);
});

test("a link keeps its excerpt, and says when the source has changed or gone", async () => {
  const home = await linkedHome();
  fs.appendFileSync(home.log, jsonl([claude.user("More", 3)]));
  home.write(`${home.rollout}.zst`, zstdFrame(fs.readFileSync(home.rollout)));
  fs.rmSync(home.rollout);
  expect(await home.sources()).toEqual(["intact", "intact"]);
  home.claudeLog("aaa", [claude.user("Something else")]);
  fs.rmSync(`${home.rollout}.zst`);
  expect(await home.sources()).toEqual(["changed", "gone"]);
  expect(await home.text("read_session", { topic: "coupons" })).toMatch(
    /has changed.*One per order.*has gone.*Expire coupons/s,
  );
});

test("unlinking by session or whole, also when the log has gone", async () => {
  const home = await linkedHome();
  fs.rmSync(home.log);
  await expect(home.data("link_session", { topic: "coupons", lines: 2, unlink: true })).rejects.toThrow(
    /fits links in aaa, ccc/,
  );
  expect(await home.data("link_session", { topic: "coupons", session: "aa", unlink: true })).toMatchObject({
    removed: 1,
    total_links: 1,
  });
  expect(await home.text("link_session", { topic: "coupons", unlink: true })).toContain("The topic is gone.");
  await expect(home.sources()).rejects.toThrow(/There is no topic/);
});

test("lines without a message are refused, and the same lines are one link", async () => {
  const home = await linkedHome();
  await expect(home.data("link_session", { topic: "t", session: "aaa", lines: "50-60" })).rejects.toThrow(
    /ends at line 3/,
  );
  await expect(home.data("link_session", { topic: "t", session: "aaa" })).rejects.toThrow(/lines is missing/);
  expect((await home.data("link_session", { topic: "coupons", session: "aaa", lines: "1-2" })).total_links).toBe(2);
});

test("concurrency: links made by several processes at once are all kept", async () => {
  const home = await linkedHome();
  await Promise.all([1, 2, 3].map((lines) => home.call("link_session", { topic: "../all", session: "aaa", lines })));
  expect((await home.data("read_session", { topic: "../all" })).total_links).toBe(3);
});

test("a long topic is paged", async () => {
  const home = await logHome();
  const messages = Array.from({ length: 25 }, (_, index) => `${index} ${"word ".repeat(60)}end`);
  const session = home.log(messages.map((text) => claude.says(text)));
  for (let lines = 1; lines <= 25; lines++) await home.data("link_session", { topic: "long", session, lines });
  const read = [];
  let cursor;
  do {
    const page = await home.data("read_session", { topic: "long", cursor, max_chars: 4000 });
    expect(await home.text("read_session", { topic: "long", cursor, max_chars: 4000 })).not.toContain("[Cut from");
    read.push(...page.links.flatMap((link) => texts(link.messages)));
    cursor = page.next_cursor;
  } while (cursor);
  expect(read).toEqual(messages);
});

test("a topic file of format 1 opens, and a newer one is left alone", async () => {
  const home = await logHome();
  fs.cpSync(fixture("topics-v1"), `${home.home}/state/topics`, { recursive: true });
  expect((await home.data("read_session", { topic: "coupons" })).links).toMatchObject([
    { lines: "2-3", note: "the idea", source: "gone", messages: [{ role: "user", text: "Add coupons" }, { line: 3 }] },
  ]);
  const file = home.write(`state/topics/${fs.readdirSync(fixture("topics-v1"))[0]}`, '{"version":2}');
  const session = home.log([claude.user("hi")]);
  await expect(home.data("link_session", { topic: "coupons", session, lines: 1 })).rejects.toThrow(/newer watchmate/);
  expect(fs.readFileSync(file, "utf8")).toBe('{"version":2}');
});

test("a name that looks like a secret is kept as given, and one that was stored masked gets its name back", async () => {
  const home = await logHome();
  const session = home.log([claude.user("One."), claude.user("Two.")]);
  const [first, second] = ["a1B2", "c3D4"].map((part) => `key ghp_${part.repeat(9)}`);
  const said = async (topic) => texts((await home.data("read_session", { topic })).links[0].messages);
  expect((await home.data("link_session", { topic: first, session, lines: "1" })).topic).toBe(first);
  expect(await home.data("read_session", { topic: "key [REDACTED]" })).toMatchObject({ topic: "key [REDACTED]" });
  await home.data("link_session", { topic: second, session, lines: "2" });
  expect([await said(first), await said(second)]).toEqual([["One."], ["Two."]]);
  await home.data("link_session", { topic: "old [REDACTED]", session, lines: "2" });
  expect(await said(first.replace("key", "old"))).toEqual(["Two."]);
  await expect(said("old v1-design")).rejects.toThrow("no topic");
  await home.data("link_session", { topic: "auth token: [REDACTED]", session, lines: "1" });
  expect((await home.data("link_session", { topic: "auth token: v1-design", session, lines: "2" })).total_links).toBe(
    2,
  );
  expect((await home.data("list_sessions", { topics: true })).topics).toHaveLength(4);
});

test("linking the same lines again keeps their note, unless another is given", async () => {
  const home = await linkedHome();
  const noteAfter = async (note) => {
    await home.data("link_session", { topic: "Coupons", session: "aaa", lines: "1-2", note });
    return (await home.data("read_session", { topic: "coupons" })).links.find(({ lines }) => lines === "1-2").note;
  };
  expect([await noteAfter(null), await noteAfter(""), await noteAfter("new")]).toEqual(["the idea", "the idea", "new"]);
});
