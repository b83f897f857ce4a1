import { ErrorCode, type GetPromptResult, McpError, type Prompt } from "@modelcontextprotocol/sdk/types.js";
import backgroundTask from "../../prompts/background-task.md";
import reviewRecording from "../../prompts/review-recording.md";
import splitArguments from "../../prompts/split-arguments.md";
import supervisePanes from "../../prompts/supervise-panes.md";
import type { ToolSummary } from "../core/tool-summary.js";
import { fillTemplate } from "../text/format.js";

interface PromptDefinition extends Prompt {
  template: string;
  /** The prompt is offered only with this tool. */
  needs: string;
}

const PROMPTS: readonly PromptDefinition[] = [
  {
    name: "background_task",
    description: "Hand a task to a background agent, with its context and a way to ask questions.",
    arguments: [{ name: "task", description: "What the agent is to do", required: true }],
    template: backgroundTask,
    needs: "extract_session_context",
  },
  {
    name: "supervise_panes",
    description: "Look after the agents in the other panes until they have finished.",
    arguments: [{ name: "filter", description: "A regular expression on session names" }],
    template: supervisePanes,
    needs: "supervise_panes",
  },
  {
    name: "review_recording",
    description: "Tell what happened in an asciinema recording, with times.",
    arguments: [{ name: "path", description: "The recording", required: true }],
    template: reviewRecording,
    needs: "analyze_cast",
  },
];

export function listPrompts(offered: readonly ToolSummary[]): Prompt[] {
  return PROMPTS.filter(({ needs }) => offered.some(({ name }) => name === needs)).map(
    ({ template: _, needs: __, ...prompt }) => prompt,
  );
}

/** Claude Code passes on only the first word of what the user typed, but it shows its model the whole command. */
export function getPrompt(name: string, given: Record<string, string> = {}): GetPromptResult {
  const prompt = PROMPTS.find((each) => each.name === name);
  if (!prompt)
    throw new McpError(
      ErrorCode.InvalidParams,
      `There is no prompt ${name}. Use one of: ${PROMPTS.map((each) => each.name).join(", ")}.`,
    );
  const values = (prompt.arguments ?? []).map((argument) => {
    if (argument.required && !given[argument.name])
      throw new McpError(ErrorCode.InvalidParams, `The prompt ${name} needs the argument ${argument.name}.`);
    return [argument.name, given[argument.name] || "none"];
  });
  const [word] = Object.values(given).filter((value) => /^\S+$/.test(value));
  const caution = word && `\n\n${fillTemplate(splitArguments, { word: JSON.stringify(word) })}`;
  const text = fillTemplate(prompt.template, Object.fromEntries(values)) + (caution ?? "");
  return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
}
