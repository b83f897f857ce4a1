import { callOf, newId, textOf } from "./steps.js";

const names = {
  mcpPrefix: "mcp__watchmate__",
  shell: "Bash",
  question: "AskUserQuestion",
  questionFields: { multiSelect: false },
};
const errorTypes = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** The Messages API, as Claude Code and the Anthropic SDK use it. */
export const anthropic = {
  api: "anthropic",
  path: /\/v1\/messages(\?|$)/,
  turns: (body) =>
    body.messages.flatMap(({ role, content }) => {
      const results = Array.isArray(content) ? content.filter(({ type }) => type === "tool_result") : [];
      return [
        ...results.map((result) => ({ role: "tool", text: textOf(result.content) })),
        { role, text: textOf(content) },
      ];
    }),
  sideReply: (body) =>
    textOf(body.system).includes("naming a coding session") ? { text: '{"title":"Mock session"}' } : undefined,
  failure: ({ status, message = `Status ${status}` }) => ({
    type: "error",
    error: { type: errorTypes[status] ?? "api_error", message },
  }),
  reply(step, { body }) {
    const call = callOf(step, names);
    const content = [
      ...(step.text ? [{ type: "text", text: step.text }] : []),
      ...(call ? [{ type: "tool_use", id: newId("toolu_"), name: call.name, input: call.args }] : []),
    ];
    const usage = { input_tokens: 100, output_tokens: 10 };
    const stop_reason = call ? "tool_use" : "end_turn";
    const message = {
      id: newId("msg_"),
      type: "message",
      role: "assistant",
      model: body.model,
      content,
      stop_reason,
      usage,
    };
    if (!body.stream) return message;
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap((block, index) => [
        {
          type: "content_block_start",
          index,
          content_block: block.text ? { ...block, text: "" } : { ...block, input: {} },
        },
        {
          type: "content_block_delta",
          index,
          delta: block.text
            ? { type: "text_delta", text: block.text }
            : { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
        },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
      { type: "message_stop" },
    ];
  },
};
