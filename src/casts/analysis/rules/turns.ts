import type { TranscriptLine } from "../../transcript/store.js";
import { findInProse, readClosingWords } from "./prose.js";
import { type RuleMarker, ruleMarker } from "./rule.js";

/** What an agent said in one go, without its line breaks. */
export interface AgentWords {
  at: TranscriptLine;
  text: string;
}

/** One request to an agent, from the prompt to its last words. */
export interface Turn {
  prompt?: string;
  toolCalls: number;
  /** The latest command. */
  command?: string;
  /** The latest message, as long as no tool call has followed it. */
  message?: AgentWords | undefined;
  /** The agent starts its messages with a bullet, so other prose is some tool's output. */
  bulleted: boolean;
  /** The latest check, when it failed and no later one has passed. */
  failingCheck?: string | undefined;
}

/** With no tool call, an answer this long is still a piece of work. */
const MIN_ANSWER_CHARS = 200;

/** How a turn ended, from its closing words and its tools' results. A failing check outweighs a claim of success. */
export function judgeTurn({ message, toolCalls, failingCheck }: Turn): RuleMarker | undefined {
  if (!message) return undefined;
  const { verdict, sentence } = readClosingWords(message.text);
  const said = findInProse(message.text);
  if (verdict === "failure") return ruleMarker("failure", 9, sentence);
  if (verdict === "unfinished" || said?.category === "planning") return said;
  if (failingCheck) return ruleMarker("failure", 9, `Ended with a failing check: ${failingCheck}`);
  if (verdict === "success") return ruleMarker("success", 9, sentence);
  if (toolCalls > 0) return ruleMarker("success", 8, `Finished: ${sentence}`);
  return (
    said ?? (message.text.length >= MIN_ANSWER_CHARS ? ruleMarker("success", 6, `Answered: ${sentence}`) : undefined)
  );
}
