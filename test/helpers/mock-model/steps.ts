import { randomBytes } from "node:crypto";

export const newId = (prefix) => prefix + randomBytes(12).toString("hex");

/** The text of a message's content, which is a string or a list of parts. */
export const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");

/** A step's tool call as `{ name, args }`, under the names that one agent uses. */
export function callOf(step, names) {
  if (step.tool) return { name: step.tool, args: step.args ?? {} };
  if (step.mcp) return { name: names.mcpPrefix + step.mcp, args: step.args ?? {} };
  if (step.shell) return { name: names.shell, args: { command: step.shell, description: "Run a command" } };
  if (!step.question) return undefined;
  const options = step.options.map((label) => ({ label, description: `Choose ${label}` }));
  return {
    name: names.question,
    args: { questions: [{ question: step.question, header: "Choice", options, ...names.questionFields }] },
  };
}

export const openAiFailure = ({ status, message = `Status ${status}`, code }) => ({
  error: {
    message,
    type: code ?? "error",
    code: code ?? { 401: "invalid_api_key", 429: "rate_limit_exceeded" }[status],
  },
});
