import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { proxyFor } from "../../src/llm/backends/connection.js";
import { selectModel } from "../../src/llm/select.js";
import { estimateTokens, wasCut } from "../../src/llm/tokens.js";
import { sandbox } from "../helpers/test-sandbox.js";

const ask = async (env, backend, prompt = "x") =>
  (await selectModel(await sandbox(env).context(), { backend })).model.ask({
    instructions: "Count.",
    prompt,
    schema: {},
    accept: (json) => json.n,
    signal: new AbortController().signal,
  });

async function serve(status, body) {
  const urls = [];
  const server = http.createServer((request, response) => {
    urls.push(request.url);
    request.resume().on("end", () => {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { urls, url, env: { OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy" } };
}

const chat = (message, finish_reason = "stop", usage = undefined) => ({ choices: [{ message, finish_reason }], usage });
const stopped = (stop_reason) => ({ content: [{ type: "text", text: '{"n":1}' }], stop_reason });
const error = (message, code) => ({ error: { message, code } });

test.for([
  ["openai", 200, chat({ content: null, refusal: "I cannot." }), "refused"],
  ["openai", 200, chat({ content: "" }, "content_filter"), "refused"],
  ["openai", 403, error("The model requires moderation and your input was flagged"), "refused"],
  ["openai", 200, chat({ content: '{"n":1} {"n' }, "length"), "reply_cut"],
  ["openai", 200, error("The provider is closed.", 502), "unavailable"],
  ["openai", 200, error("No key.", 401), "bad_login"],
  ["openai", 200, { choices: [{ error: { message: "Pay first.", code: 402 } }] }, "usage_limit"],
  ["openai", 200, { status: "ok" }, "unavailable"],
  ["openai", 429, error("Request too large for m on tokens per min (TPM)"), "too_large_for_rate_limit"],
  [
    "openai",
    413,
    error("Request too large for m on tokens per minute", "rate_limit_exceeded"),
    "too_large_for_rate_limit",
  ],
  ["anthropic", 200, stopped("refusal"), "refused"],
  ["anthropic", 200, stopped("max_tokens"), "reply_cut"],
  ["anthropic", 200, stopped("model_context_window_exceeded"), "prompt_too_long"],
  ["anthropic", 200, { type: "error", error: { type: "api_error", message: "Broken." } }, "unavailable"],
])("%s, %i %j is %s, after one request", async ([backend, status, body, code]) => {
  const { env, urls } = await serve(status, body);
  await expect(ask(env, backend)).rejects.toMatchObject({ code });
  expect(urls).toHaveLength(1);
});

test("content may be a list of parts", async () => {
  const parts = [{ type: "thinking" }, { type: "text", text: '{"n":' }, { type: "text", text: "4}" }];
  expect((await ask((await serve(200, chat({ content: parts }))).env, "openai")).value).toBe(4);
});

test("a server that read only a part of the prompt is noticed", async () => {
  const prompt = "checking the module of the storefront\n".repeat(900);
  const { env } = await serve(200, chat({ content: '{"n":1}' }, "stop", { prompt_tokens: 2048 }));
  await expect(ask(env, "openai", prompt)).rejects.toMatchObject({
    code: "prompt_cut",
    next: expect.stringContaining("token_budget"),
  });
  expect(wasCut(prompt, estimateTokens(prompt) * 0.6)).toBe(false);
  expect(wasCut("购物车把各项加起来。".repeat(2000), 9000)).toBe(false);
  expect(wasCut("a = {b: [c]};\n".repeat(1000), 4096)).toBe(true);
});

test("a proxy in the environment carries the request", async () => {
  const proxy = await serve(200, chat({ content: '{"n":2}' }));
  const env = { OPENAI_BASE_URL: "http://models.invalid/v1", http_proxy: proxy.url };
  expect((await ask(env, "openai")).value).toBe(2);
  expect(proxy.urls).toEqual(["http://models.invalid/v1/chat/completions"]);
});

test.for([
  ["https://api.example.com", "", "http://proxy:1"],
  ["https://api.example.com", "ample.com", "http://proxy:1"],
  ["https://api.example.com", "other, .example.com", undefined],
  ["https://api.example.com", "api.example.com:443", undefined],
  ["https://api.example.com", "*", undefined],
  ["https://localhost:11434", "", undefined],
  ["http://api.example.com", "", undefined],
])("%s with NO_PROXY=%s goes through %s", ([url, NO_PROXY, proxy]) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: "proxy:1", NO_PROXY })).toBe(proxy);
});

test("OpenCode 2 is refused before it gets a prompt", async () => {
  const box = sandbox();
  fs.chmodSync(box.write("bin/opencode", '#!/bin/sh\necho "$@" >> "$HOME/calls"\necho opencode v2.2.5\n'), 0o755);
  const { model } = await selectModel(await box.context(), { backend: "opencode" });
  const asking = model.ask({ instructions: "", prompt: "x", schema: {}, signal: new AbortController().signal });
  await expect(asking).rejects.toMatchObject({ code: "unsupported_version" });
  expect(fs.readFileSync(`${box.home}/calls`, "utf8")).toBe("--version\n");
});

test.for(["backend: clade", "backends: {clade: {model: x}}"])("%s in the config is an error", async (config) => {
  const box = sandbox();
  box.writeConfig(config);
  await expect(box.context()).rejects.toMatchObject({ code: "config", message: expect.stringContaining("clade") });
});
