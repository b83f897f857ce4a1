import { callOf, newId, openAiFailure, textOf } from "./steps.js";

const names = { mcpPrefix: "watchmate_", shell: "bash", question: "question" };

/** Qwen Code offers no server's tools up front, and has them called through a tool of its own. */
function qwenCall(step) {
  const call = callOf(step, {
    mcpPrefix: "mcp__watchmate__",
    shell: "run_shell_command",
    question: "ask_user_question",
  });
  return step.mcp ? { name: "tool_call", args: { name: call.name, arguments: call.args } } : call;
}

/** OpenCode 2 has a server's tools called from a script. */
function scriptCall({ mcp, args = {} }, { tools = [] }) {
  if (!mcp || !tools.some((tool) => tool.function?.name === "execute")) return undefined;
  return { name: "execute", args: { code: `return await tools.watchmate.${mcp}(${JSON.stringify(args)})` } };
}

/** Each agent puts the server's name before a tool's in its own way. */
const mcpPrefixIn = ({ tools = [] }) =>
  tools.map((tool) => /^(.*watchmate.*)list_panes$/.exec(tool.function?.name)?.[1]).find(Boolean);

/** Chat Completions, as OpenCode and the OpenAI SDK use it. */
export const chat = {
  api: "chat",
  path: /\/chat\/completions$/,
  turns: (body) => body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
  sideReply({ messages }) {
    if (textOf(messages.at(-1).content).includes("[SUGGESTION MODE")) return { text: "run the tests" };
    const isAside = /title generator|managed memory extraction/i.test(textOf(messages[0].content));
    return isAside ? { text: "Mock session" } : undefined;
  },
  failure: openAiFailure,
  reply(step, { body }) {
    const isQwen = body.tools?.some((tool) => tool.function?.name === "run_shell_command");
    const call = isQwen
      ? qwenCall(step)
      : (scriptCall(step, body) ?? callOf(step, { ...names, mcpPrefix: mcpPrefixIn(body) ?? names.mcpPrefix }));
    const tool_calls = call && [
      {
        index: 0,
        id: newId("call_"),
        type: "function",
        function: { name: call.name, arguments: JSON.stringify(call.args) },
      },
    ];
    const message = { role: "assistant", content: step.text ?? null, tool_calls };
    const finish_reason = call ? "tool_calls" : "stop";
    const head = { id: newId("chatcmpl-"), created: 1, model: body.model };
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    if (!body.stream)
      return { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
    const chunk = { ...head, object: "chat.completion.chunk" };
    return [
      { ...chunk, choices: [{ index: 0, delta: message }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    ];
  },
};
