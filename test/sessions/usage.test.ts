import { expect, test } from "vitest";
import { at, claude, codex, logHome, OPENCODE_SESSION } from "./logs.js";

const usageOf = async (home, session) => (await home.data("extract_session_context", { session })).usage;

test("Claude Code's replies count once each, and its cost only while it is current", async () => {
  const home = await logHome();
  const block = (id, output_tokens) => {
    const usage = { input_tokens: 10, cache_creation_input_tokens: 5, cache_read_input_tokens: 100, output_tokens };
    return claude.says("", 1, { message: { id, role: "assistant", content: "Yes.", usage } });
  };
  const records = [claude.user("Go"), block("a", 1), block("a", 7), { type: "cost-state", totalCostUSD: 0.5 }];
  expect(await usageOf(home, home.log(records))).toEqual({
    input_tokens: 15,
    cached_input_tokens: 100,
    output_tokens: 7,
    cost_usd: 0.5,
  });
  expect(await usageOf(home, home.log([...records, block("b", 3)]))).toMatchObject({
    output_tokens: 10,
    cost_usd: undefined,
  });
});

test("Codex's totals are cumulative, and a review counts their growth in its period", async () => {
  const home = await logHome();
  const total = (input_tokens, cached_input_tokens, minutes) =>
    codex.event(
      {
        type: "token_count",
        info: { total_token_usage: { input_tokens, cached_input_tokens, output_tokens: minutes } },
        rate_limits: { primary: { used_percent: minutes, window_minutes: 300 }, secondary: null },
      },
      minutes,
    );
  const records = [codex.user("Go"), total(100, 40, 1), codex.user("On", 20), total(300, 200, 21), total(300, 200, 21)];
  const session = home.codexLog("c0de0000-0000-4000-8000-000000000000", records);
  expect(await home.text("extract_session_context", { session })).toContain(
    "Tokens: 100 in, 200 cached, 21 out, 21% of the 5-hour limit.",
  );
  expect((await home.data("list_activity", { since: at(10) })).agents[0].usage).toMatchObject({
    input_tokens: 40,
    cached_input_tokens: 160,
    output_tokens: 20,
  });
});

test("OpenCode's step parts are not counted beside its messages", async () => {
  const home = await logHome({ nowMs: Date.parse("2027-06-01") });
  const { default: Database } = await import("libsql");
  const database = new Database(home.opencodeDatabase());
  const query = "SELECT total(data ->> '$.tokens.input') AS input FROM message WHERE session_id = ?";
  const { input } = database.prepare(query).get(OPENCODE_SESSION);
  database.close();
  expect(input).toBeGreaterThan(0);
  expect((await usageOf(home, OPENCODE_SESSION)).input_tokens).toBe(input);
});
