// The index of a hand-off. It takes only what the form of the conversation shows to belong under a heading.
import { ANSWER_ARROW } from "../../agents/kit/human-text.js";
import { clip, cutMiddle, oneLine } from "../../text/format.js";
import { wordSet } from "../../text/word-set.js";
import { type LogMessage, type LogStep, messagesOf, type ShownMessage, showMessage } from "../model.js";
import { LIST_MARK, partsOf, sentencesOf } from "./prompt-parts.js";
import { isSmallTalk, withWhatItAnswers } from "./replies.js";

export const HEADINGS = ["goals", "decisions", "constraints", "patterns"] as const;
export type Heading = (typeof HEADINGS)[number];
export const MAX_QUOTE_CHARS = 400;

const GOAL_CHARS = 240;
const REPLY_CHARS = 90;
/** A longer prompt is taken to hold a pasted text, whose rules need not be the human's. */
const TYPED_CHARS = 1500;
const MAX_PROMPTS = 500;
/** What an agent sends in the human's name when they accept its plan. */
const PLAN_ACCEPTED = /^implement the (?:following )?plan\b/i;

/** A clause that starts with one of these phrases is a rule. The first kind holds beyond the task at hand. */
const LASTING_RULE_STARTS = wordSet(`never always from_now_on only_use use_only we_must we_should_not we_shouldn't
  we_should_never`);
const RULE_STARTS = new Set([
  ...LASTING_RULE_STARTS,
  ...wordSet("avoid don't dont do_not i_don't_want i_dont_want i_do_not_want you_must you_should_not you_shouldn't"),
]);
/** After such a start, these words make it a remark: "never mind", "don't know". */
const REMARK_WORDS = wordSet("mind know think see worry understand care have get like need we you i it");
const FILLERS = wordSet("ok okay yes no and but so also then now just please pls actually");

export interface Quote extends Omit<ShownMessage, "role" | "subagent" | "error"> {
  speaker: ShownMessage["role"];
  /** Said before the window. */
  earlier?: boolean | undefined;
  /** The line that a model found to overrule it. */
  overruled_by?: number | undefined;
}

export type QuoteIndex = Record<Heading, Quote[]>;

/** All but the patterns, which come from the state of the work. `earlier` is what came before the window. */
export function indexByForm(earlier: readonly LogStep[], recent: readonly LogStep[]): Omit<QuoteIndex, "patterns"> {
  const steps = [...earlier, ...recent].filter(({ mark, sidechain }) => mark !== "rewound" && !sidechain);
  const isEarlier = new Set(messagesOf(earlier));
  const quoted = (message: LogMessage, text: string): Quote => quoteOf(message, text, isEarlier.has(message));
  const messages = messagesOf(steps).filter(({ mark }) => mark !== "withdrawn");
  const [decisions, constraints]: [Map<string, Quote>, Map<string, Quote>] = [new Map(), new Map()];
  const answering = new Set<LogMessage>();
  const oldest = messages.filter(isHumans).at(-MAX_PROMPTS);
  for (let at = oldest ? messages.indexOf(oldest) : 0; at < messages.length; at++) {
    const [before, message] = [messages[at - 1], messages[at]];
    if (!message) continue;
    for (const { topic, text } of decisionsIn(message, before, steps)) {
      if (!message.via && !PLAN_ACCEPTED.test(message.text)) answering.add(message);
      decisions.set(topic, quoted(message, text));
    }
    const starts = isEarlier.has(message) ? LASTING_RULE_STARTS : RULE_STARTS;
    if (isHumans(message)) for (const rule of rulesIn(message, starts)) constraints.set(rule, quoted(message, rule));
  }
  const isRequest = (message: LogMessage): boolean =>
    isHumans(message) && message.via !== "answer" && message.via !== "rejection" && requestIn(message.text) !== "";
  const opening = messages.find((message) => isRequest(message) && message.mark !== "inherited");
  const latest = messages.findLast((message) => isRequest(message) && !answering.has(message));
  const goals = (opening?.text === latest?.text ? [latest] : [opening, latest]).flatMap((message) =>
    message ? [quoted(message, requestIn(message.text))] : [],
  );
  const inOrder = (quotes: Map<string, Quote>): Quote[] => [...quotes.values()].sort(inLogOrder);
  return { goals, decisions: inOrder(decisions), constraints: inOrder(constraints) };
}

export function quoteOf(message: LogMessage, text: string, earlier: boolean): Quote {
  return asQuote({ ...showMessage(message), text }, earlier);
}

export function asQuote({ role, text, line, time, via, mark }: ShownMessage, earlier: boolean): Quote {
  return { speaker: role, text, line, time, via, mark, earlier: earlier || undefined };
}

export function inLogOrder(a: Pick<Quote, "time" | "line">, b: Pick<Quote, "time" | "line">): number {
  return a.time.localeCompare(b.time) || a.line - b.line;
}

function isHumans({ role }: LogMessage): boolean {
  return role === "user" || role === "parent";
}

/** A prompt's own words without what was pasted. Empty when it asks for nothing. */
function requestIn(prompt: string): string {
  if (isSmallTalk(prompt)) return "";
  const { lead, title, closing } = partsOf(prompt);
  return cutMiddle([lead.join(" "), title, closing].filter(Boolean).join(" … "), GOAL_CHARS);
}

interface FoundDecision {
  /** A later decision on the same topic replaces it. */
  topic: string;
  text: string;
}

function decisionsIn(message: LogMessage, before: LogMessage | undefined, steps: readonly LogStep[]): FoundDecision[] {
  const { role, via, text } = message;
  const approved = (plan: string): FoundDecision[] => [
    { topic: "plan", text: `Approved the plan: ${clip(titleOf(plan), GOAL_CHARS)}` },
  ];
  if (via === "plan") return message.outcome === "ok" ? approved(text) : [];
  if (role !== "user" || via === "command") return [];
  if (via === "answer") return text.split("\n").map(answerIn);
  if (via === "rejection") {
    // A call that is met with a question is often made again once that is answered.
    if (/[?？]/.test(text)) return [];
    const call = steps.slice(0, steps.indexOf(message)).findLast((step) => step.role === "tool" || step.via === "plan");
    const what = call?.role !== "tool" ? "the plan" : call.status === "denied" ? cutMiddle(call.text, 80) : "a call";
    return [{ topic: text, text: `Turned down ${what}: ${cutMiddle(oneLine(text), GOAL_CHARS)}` }];
  }
  if (PLAN_ACCEPTED.test(text)) {
    const plan = partsOf(text).title ?? (before?.via === "plan" ? before.text : undefined);
    return plan ? approved(plan) : [];
  }
  if (before?.role !== "assistant" || via === "queued" || message.mark === "interrupted") return [];
  const paired = withWhatItAnswers(clip(oneLine(text.slice(0, 1000)), REPLY_CHARS), before.text);
  // A bare yes too often answers a question that says nothing alone, such as "Go ahead?".
  return paired?.picks ? [{ topic: paired.text, text: paired.text }] : [];
}

/** One line of a question dialog's result. The question is cut before the answer is. */
function answerIn(line: string): FoundDecision {
  const at = Math.max(0, line.lastIndexOf(ANSWER_ARROW));
  const [question, answer] = [line.slice(0, at), line.slice(at)];
  const text = cutMiddle(question, Math.max(100, GOAL_CHARS - answer.length)) + answer;
  return { topic: question || answer, text: clip(text, MAX_QUOTE_CHARS) };
}

export function titleOf(plan: string): string {
  return oneLine((/^#{1,6} (.+)/m.exec(plan)?.[1] ?? plan.split("\n", 1)[0] ?? "").replaceAll("**", ""));
}

function rulesIn({ text, via }: LogMessage, starts: ReadonlySet<string>): string[] {
  if (via === "answer") return [];
  const { lead, closing } = partsOf(text);
  // What follows a line such as "this is their page:" is not the human's own, unless it is a list.
  const introduction = lead.findIndex((line, at) => /[:：]$/.test(line) && !LIST_MARK.test(lead[at + 1] ?? ""));
  const typed = introduction < 0 ? lead : lead.slice(0, introduction + 1);
  const isLong = typed.join("").length > TYPED_CHARS;
  return [...(isLong ? typed.slice(0, 1) : typed), closing ?? ""]
    .flatMap(sentencesOf)
    .filter((sentence) => sentence.length <= MAX_QUOTE_CHARS && isRule(sentence, starts));
}

function isRule(sentence: string, starts: ReadonlySet<string>): boolean {
  if (/[?？]/.test(sentence)) return false;
  const unquoted = sentence.replace(/"[^"]*"|“[^”]*”|`[^`]*`/g, "it").replaceAll("’", "'");
  return unquoted
    .toLowerCase()
    .split(/[,;:(—]|\.\.| - | but /)
    .some((clause) => {
      const all = clause.match(/[\p{L}']+/gu) ?? [];
      const words = all.slice(all.findIndex((word) => !FILLERS.has(word)));
      return words
        .slice(1, 5)
        .some((next, at) => starts.has(words.slice(0, at + 1).join("_")) && !REMARK_WORDS.has(next));
    });
}
