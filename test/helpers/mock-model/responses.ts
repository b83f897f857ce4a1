import { callOf, newId, openAiFailure, textOf } from "./steps.js";

/** Codex's models call tools by writing JavaScript for its `exec` tool. */
function codeOf({ code, shell, mcp, args = {} }) {
  const approval = { sandbox_permissions: "require_escalated", justification: "May I run this?" };
  if (shell) return `text(await tools.exec_command(${JSON.stringify({ cmd: shell, ...approval })}))`;
  if (mcp)
    return `// @exec: {"yield_time_ms": 200000}\ntext((await tools.mcp__watchmate__${mcp}(${JSON.stringify(args)})).content[0].text)`;
  return code;
}

function toolItem(step) {
  const ids = { id: newId("fc_"), call_id: newId("call_") };
  const input = codeOf(step);
  if (input) return { type: "custom_tool_call", ...ids, name: "exec", input };
  const call = callOf(step, { question: "request_user_input", questionFields: { id: "choice" } });
  return (
    call && {
      type: "function_call",
      ...ids,
      namespace: step.namespace,
      name: call.name,
      arguments: JSON.stringify(call.args),
    }
  );
}

/** The Responses API, as Codex uses it. A step may also be `{ code }`, for the `exec` tool. */
export const responses = {
  api: "responses",
  path: /\/responses$/,
  turns: (body) =>
    body.input.map((item) => {
      if (item.type?.endsWith("_output")) return { role: "tool", text: textOf(item.output) };
      return { role: item.type?.endsWith("_call") ? "assistant" : item.role, text: textOf(item.content) };
    }),
  sideReply(body) {
    const wanted = body.text?.format?.schema?.properties ?? {};
    if (wanted.title && !wanted.markers) return { text: '{"title":"Mock session"}' };
    return wanted.recap || wanted.next_action ? { status: 400 } : undefined;
  },
  failure: openAiFailure,
  reply(step) {
    const call = toolItem(step);
    const id = newId("resp_");
    const message = {
      type: "message",
      role: "assistant",
      id: newId("msg_"),
      phase: call ? "commentary" : "final_answer",
    };
    const said = [
      { type: "response.output_item.added", item: { ...message, content: [] } },
      { type: "response.output_text.delta", item_id: message.id, delta: step.text },
      { type: "response.output_item.done", item: { ...message, content: [{ type: "output_text", text: step.text }] } },
    ];
    return [
      { type: "response.created", response: { id } },
      ...(step.text ? said : []),
      ...(call ? [{ type: "response.output_item.done", item: call }] : []),
      {
        type: "response.completed",
        response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
      },
    ];
  },
};
