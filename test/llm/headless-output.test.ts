import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readClaude } from "../../src/agents/claude/backend.js";
import { readCodex } from "../../src/agents/codex/backend.js";
import { readGemini } from "../../src/agents/gemini/backend.js";
import { agentNamed } from "../../src/agents/index.js";
import { readOpencode } from "../../src/agents/opencode/backend.js";
import { classify } from "../../src/llm/faults.js";
import { jsonValuesIn } from "../../src/llm/json-values.js";

const readers = { claude: readClaude, codex: readCodex, gemini: readGemini, opencode: readOpencode };
const read = (agent, name) =>
  readers[agent](JSON.parse(fs.readFileSync(`test/fixtures/headless/${agent}.json`, "utf8"))[name]);

test.for([
  ["claude", "success-schema", 602],
  ["claude", "success-text", expect.any(Number)],
  ["codex", "success-json", 9365],
  ["gemini", "success", 7480],
  ["opencode", "success-json", 2298],
])("%s, %s: the reply and its usage", ([agent, name, input_tokens]) => {
  const { text, usage } = read(agent, name);
  expect(JSON.parse(text).markers[0].timestamp).toBe(12.5);
  expect(usage).toMatchObject({ input_tokens });
});

test.for([
  ["claude", "429", "rate_limit"],
  ["claude", "529", "rate_limit"],
  ["claude", "auth", "bad_login"],
  ["claude", "not-logged-in", "bad_login"],
  ["claude", "too-long", "prompt_too_long"],
  ["claude", "empty-stdin", "unavailable"],
  ["codex", "rate-limit", "rate_limit"],
  ["codex", "rate-limit-retry-after", "rate_limit"],
  ["codex", "usage-limit", "usage_limit"],
  ["codex", "auth-failure", "bad_login"],
  ["codex", "missing-key", "bad_login"],
  ["codex", "prompt-too-long", "prompt_too_long"],
  ["codex", "stdin-over-cap", "prompt_too_long"],
  ["gemini", "429", "usage_limit"],
  ["gemini", "auth", "bad_login"],
  ["gemini", "no-key", "bad_login"],
  ["gemini", "no-settings", "bad_login"],
  ["gemini", "too-long", "prompt_too_long"],
  ["opencode", "rate-limit", "rate_limit"],
  ["opencode", "auth-failure", "bad_login"],
  ["opencode", "prompt-too-long", "prompt_too_long"],
])("%s, %s: %s", async ([agent, name, fault]) => {
  expect(classify(read(agent, name), (await agentNamed(agent).backend()).wordings)).toBe(fault);
});

test("JSON is found bare, fenced or amid prose with stray brackets", () => {
  const prose = fc.constantFrom("", "Here {it} is:\n```json\n", "See [note], { and ", "<think>{}</think>");
  fc.assert(
    fc.property(prose, fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }), (before, value) => {
      const json = JSON.stringify(value);
      expect([...jsonValuesIn(`${before}${json}\n\`\`\` Done.`)]).toEqual([JSON.parse(json)]);
    }),
  );
  expect([...jsonValuesIn("{[".repeat(200_000))]).toEqual([]);
});
