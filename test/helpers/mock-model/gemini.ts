import { callOf, textOf } from "./steps.js";

const names = {
  mcpPrefix: "mcp_watchmate_",
  shell: "run_shell_command",
  question: "ask_user",
  questionFields: { type: "choice" },
};

/** generateContent, as Gemini CLI uses it. */
export const gemini = {
  api: "gemini",
  path: /:(streamG|g)enerateContent/,
  turns: (body) =>
    body.contents.flatMap(({ role, parts }) => [
      ...parts.flatMap(({ functionResponse }) =>
        functionResponse
          ? [{ role: "tool", text: functionResponse.response.output ?? JSON.stringify(functionResponse.response) }]
          : [],
      ),
      { role: role === "model" ? "assistant" : "user", text: textOf(parts) },
    ]),
  sideReply: (body) =>
    JSON.stringify(body.generationConfig ?? {}).includes("complexity_score")
      ? { text: '{"complexity_reasoning":"Plain.","complexity_score":80}' }
      : undefined,
  failure: ({ status, message = `Status ${status}` }) => ({
    error: {
      code: status,
      message,
      status: status === 429 ? "RESOURCE_EXHAUSTED" : status >= 500 ? "INTERNAL" : "INVALID_ARGUMENT",
    },
  }),
  reply(step, { url }) {
    const functionCall = callOf(step, names);
    const parts = [
      ...(step.text ? [{ text: step.text }] : []),
      ...(functionCall ? [{ functionCall, thoughtSignature: "c2ln" }] : []),
    ];
    const reply = {
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    };
    return url.includes("stream") ? [reply] : reply;
  },
};
