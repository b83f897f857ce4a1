import { expect, test } from "vitest";
import { at, claude, logHome } from "../sessions/logs.js";

test("a range of lines or of times, with tool calls on request", async () => {
  const home = await logHome();
  const log = home.log([
    claude.user("one", 0),
    claude.calls("t", "Read", { file_path: "a.js" }, 10),
    claude.result("t", "No such file", 10, { is_error: true }),
    claude.says("two", 20),
    claude.user("three", 55),
  ]);
  expect(await home.read(log, { lines: "2-4" })).toEqual(["assistant: two"]);
  expect(await home.read(log, { lines: 2, tools: true })).toEqual(["tool (failed): Read a.js"]);
  expect(await home.read(log, { lines: "4-" })).toEqual(["assistant: two", "user: three"]);
  expect(await home.read(log, { from: at(5), to: "10m" })).toEqual(["assistant: two"]);
  expect(await home.text("read_session", { session: log, lines: "90-99" })).toContain(
    "No messages in that range; the log has 5 lines.",
  );
  await expect(home.read(log, { lines: "9-2" })).rejects.toThrow(/not a range of lines/);
  await expect(home.read(log, { from: "1m", to: "2m" })).rejects.toThrow(/is after to/);
});

test("following the pages gives every character once, also of a message longer than a page", async () => {
  const home = await logHome();
  const words = (count, word) => Array.from({ length: count }, (_, index) => `${word}${index}😀`).join("\n");
  const messages = [
    words(5, "a"),
    words(2000, "b"),
    ...Array.from({ length: 40 }, (_, index) => words(20, `c${index}-`)),
  ];
  const session = home.log(messages.map((text, index) => claude.says(text, index)));
  let read = "";
  let cursor;
  do {
    const args = { session, cursor, max_chars: 3000 };
    const page = await home.data("read_session", args);
    const text = await home.text("read_session", args);
    expect(text).not.toContain("[Cut from");
    expect(text.includes(`"cursor":"${page.next_cursor}"`)).toBe(page.next_cursor !== undefined);
    read += page.messages.map((message) => message.text).join("");
    cursor = page.next_cursor;
  } while (cursor);
  expect(read).toBe(messages.join(""));
});

test("the pages go on after a long message when the next one lies megabytes further", async () => {
  const home = await logHome();
  const bulk = Array.from({ length: 40 }, () => claude.result("t", "x".repeat(256 * 1024)));
  const session = home.log([claude.says("word ".repeat(700)), ...bulk, claude.user("the end")]);
  let page = {};
  do page = await home.data("read_session", { session, cursor: page.next_cursor, max_chars: 3000 });
  while (page.next_cursor);
  expect(page.messages).toMatchObject([{ text: "the end" }]);
});
