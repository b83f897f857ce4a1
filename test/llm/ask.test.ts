import fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { selectModel } from "../../src/llm/select.js";
import { startMockModel } from "../helpers/mock-model.js";
import { sandbox } from "../helpers/test-sandbox.js";

const question = (prompt, signal = new AbortController().signal) => ({
  instructions: "Count.",
  prompt,
  schema: { type: "object", properties: { n: { type: "number" } }, required: ["n"], additionalProperties: false },
  accept: (json) => (typeof json.n === "number" ? json.n : undefined),
  signal,
});

describe.for(["anthropic", "openai"])("the %s API", (backend) => {
  /** The mock gives these replies in turn, and the last one from then on. */
  async function modelReplying(replies, config = "") {
    const mock = await startMockModel();
    onTestFinished(mock.close);
    mock.otherwise(() => replies[Math.min(mock.requests.length, replies.length) - 1]);
    const box = sandbox({
      ANTHROPIC_BASE_URL: mock.url,
      ANTHROPIC_API_KEY: "dummy",
      OPENAI_BASE_URL: `${mock.url}/v1`,
      OPENAI_API_KEY: "dummy",
    });
    box.writeConfig(config);
    return { ...(await selectModel(await box.context(), { backend })), requests: mock.requests };
  }

  test("answers with usage, offers no tools and gets no secret", async () => {
    const { model, requests } = await modelReplying(
      [{ text: 'Sure:\n```json\n{"n": 3}\n```' }],
      `backends: {${backend}: {model: small, token_budget: 9000}}`,
    );
    expect(await model.ask(question("PASSWORD=hunter2"))).toEqual({
      value: 3,
      usage: { input_tokens: 100, output_tokens: 10 },
    });
    expect(model.tokenBudget).toBe(9000);
    expect(requests[0].body.model).toBe("small");
    expect(requests[0].body.tools).toBeUndefined();
    expect(requests[0].raw).toContain("json_schema");
    expect(requests[0].prompts).toEqual(["PASSWORD=[REDACTED]"]);
  });

  test("asks once more after an invalid reply, and no more", async () => {
    const mended = await modelReplying([{ text: "three" }, { text: '{"n":3}' }]);
    expect(await mended.model.ask(question("x"))).toEqual({
      value: 3,
      usage: { input_tokens: 200, output_tokens: 20 },
    });
    const stubborn = await modelReplying([{ text: '{"n":"three"}' }]);
    await expect(stubborn.model.ask(question("x"))).rejects.toMatchObject({ code: "invalid_reply" });
    expect(stubborn.requests).toHaveLength(2);
  });

  test("backs off on a rate limit, and reports one that lasts with its Retry-After", async () => {
    const brief = await modelReplying([{ status: 429, headers: { "retry-after": "0" } }, { text: '{"n":1}' }]);
    expect((await brief.model.ask(question("x"))).value).toBe(1);
    const long = await modelReplying([{ status: 429, headers: { "retry-after": "900" } }]);
    await expect(long.model.ask(question("x"))).rejects.toMatchObject({ code: "rate_limit", retryAfterMs: 900_000 });
    expect(long.requests).toHaveLength(1);
  });

  test.for([
    [{ status: 401 }, "bad_login"],
    [{ status: 429, message: "You exceeded your current quota" }, "usage_limit"],
    [{ status: 400, message: "prompt is too long: 250000 tokens" }, "prompt_too_long"],
    [{ status: 500 }, "unavailable"],
  ])("%j is %s, and is not retried", async ([reply, code]) => {
    const { model, requests } = await modelReplying([reply]);
    await expect(model.ask(question("x"))).rejects.toMatchObject({ code });
    expect(requests).toHaveLength(1);
  });

  test("a server without schema support is asked without", async () => {
    const { model, requests } = await modelReplying([
      { status: 400, message: "json_schema is not supported" },
      { text: '{"n":1}' },
    ]);
    expect((await model.ask(question("x"))).value).toBe(1);
    expect(requests[1].raw).not.toContain("json_schema");
  });

  test("a timeout and a cancellation end the request", async () => {
    const never = new Promise(() => {});
    const slow = await modelReplying([never], `backends: {${backend}: {timeout_seconds: 0.2}}`);
    await expect(slow.model.ask(question("x"))).rejects.toMatchObject({ code: "timeout" });
    const { model, requests } = await modelReplying([never]);
    const controller = new AbortController();
    const asking = model.ask(question("x", controller.signal));
    await expect.poll(() => requests.length).toBe(1);
    controller.abort();
    await expect(asking).rejects.toMatchObject({ name: "AbortError" });
    await expect.poll(() => requests[0].aborted).toBe(true);
  });
});

describe("choosing", () => {
  const withPrograms = (env, ...names) => {
    const box = sandbox({ WATCHMATE_BACKEND: "", ...env });
    for (const name of names) fs.chmodSync(box.write(`bin/${name}`, "#!/bin/sh\n"), 0o755);
    return box;
  };
  const chosen = async (context, wanted) => (await selectModel(await context, wanted)).model?.backend;

  test("the argument wins over the environment, and that over the config", async () => {
    const box = withPrograms({}, "claude", "codex", "gemini");
    box.writeConfig("backend: gemini");
    expect(await chosen(box.context())).toBe("gemini");
    expect(await chosen(box.context({}, { env: { WATCHMATE_BACKEND: "codex" } }))).toBe("codex");
    expect(await chosen(box.context({}, { env: { WATCHMATE_BACKEND: "codex" } }), { backend: "claude" })).toBe(
      "claude",
    );
  });

  test("detection prefers the caller's own agent, then any CLI, then an API", async () => {
    const box = withPrograms({ ANTHROPIC_API_KEY: "dummy" }, "claude", "codex");
    expect(await chosen(box.context({ caller: { client: "codex-mcp-client" } }))).toBe("codex");
    expect(await chosen(box.context())).toBe("claude");
    expect(await chosen(withPrograms({ ANTHROPIC_API_KEY: "dummy" }).context())).toBe("anthropic");
    expect(await chosen(withPrograms({}).context())).toBeUndefined();
    expect(await chosen(box.context({}, { readOnly: true }), { backend: "claude" })).toBeUndefined();
  });

  test("a backend that was asked for and is not there is an error with the remedy", async () => {
    const context = withPrograms({}).context({ surface: "mcp" });
    await expect(chosen(context, { backend: "codex" })).rejects.toMatchObject({ code: "missing_program" });
    await expect(chosen(context, { backend: "anthropic" })).rejects.toMatchObject({
      code: "bad_login",
      next: expect.stringMatching(/ANTHROPIC_API_KEY.*strip keys/),
    });
  });
});
