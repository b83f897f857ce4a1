import { assistant, human, sections } from "./cues.js";
import type { Sentence } from "./sentences.js";

export const HEADINGS = ["goals", "decisions", "constraints", "patterns"] as const;
export type Heading = (typeof HEADINGS)[number];

/** How much a sentence deserves a place under each heading. It is printed under the weightiest. */
export type Weights = Partial<Record<Heading, number>>;

/** What the human typed outweighs everything else. The assistant's sentences weigh 3 to 9, pasted ones up to 12. */
export const TYPED = 20;
const MIN_ASSISTANT_WEIGHT = 3;
/** A shorter sentence says little on its own. */
export const SHORT_CHARS = 40;

/** `answering` says that the assistant had just asked something, which makes a statement a choice. */
export function weighTyped(text: string, answering: boolean, weight = TYPED): Weights {
  if (/[?？]$/.test(text) && (human.isQuestion.test(text) || !human.asks.test(text))) return { goals: weight - 2 };
  const asks = human.asks.test(text);
  const standing = human.standing.test(text);
  const chooses = human.decides.test(text) || human.startsAsChoice.test(text);
  // A request that holds a rule is printed as the request.
  const goals = asks ? weight + 1.5 : weight;
  return {
    goals: standing && !asks ? 0 : goals,
    constraints: standing ? weight + 1 : human.constrains.test(text) ? weight + 0.5 : 0,
    decisions: chooses || answering ? weight + (chooses ? 0.75 : 0.25) : 0,
    patterns: assistant.convention.test(text) || human.pointsToExisting.test(text) ? weight + 0.9 : 0,
  };
}

/** A plan or report that the human handed over: theirs in authority, but written like the assistant's prose. */
export function weighPasted(sentence: Sentence): Weights {
  const { text, form, section } = sentence;
  if (isFragment(text, 3)) return {};
  const { decisions = 0, constraints = 0, patterns = 0 } = weighAssistant(sentence, 1);
  const isStep = form === "heading";
  const isRule = human.standing.test(text) || (!isStep && sections.constraints.test(section));
  const statesGoal = !isStep && sections.goals.test(section);
  // Even without a telling word, what the human handed over is worth more than the assistant's weakest sentences.
  const plain = !isRule && constraints + patterns === 0 && !isFragment(text, 6) ? 4.5 : 0;
  return {
    goals: isStep ? 7 : statesGoal ? 9 : section ? 0 : plain,
    decisions: Math.max(decisions && decisions + 1, isStep ? 6 : 0, section && !statesGoal ? plain : 0),
    constraints: Math.max(constraints && constraints + 1, isRule ? 8 : 0),
    patterns: patterns && patterns + 2,
  };
}

export function weighAssistant({ text, form, section }: Sentence, bonus: number): Weights {
  if (/[?？]$/.test(text) || isFragment(text, 4)) return {};
  const worth = (cue: RegExp, weight: number, subject = text): number => (cue.test(subject) ? weight : 0);
  const listed = (cue: RegExp, weight: number): number => (form === "bullet" ? worth(cue, weight, section) : 0);
  const drag =
    worth(assistant.narrates, 3) +
    (text.endsWith(":") || form === "heading" ? 0.75 : 0) +
    (text.length < SHORT_CHARS ? 0.75 : 0);
  const choice =
    worth(assistant.chooses, 4) +
    Math.max(worth(assistant.commits, 3.5), worth(assistant.reports, 2.5)) +
    listed(sections.decisions, 2);
  const kept = (weight: number): number => (weight - drag >= MIN_ASSISTANT_WEIGHT ? Math.min(9, weight - drag) : 0);
  return {
    decisions: kept(choice + worth(assistant.explains, 1.5) + bonus),
    constraints: kept(worth(assistant.forbids, 5) + worth(assistant.limits, 3.25) + listed(sections.constraints, 2)),
    patterns: kept(worth(assistant.convention, 5.5) + listed(sections.patterns, 3)),
  };
}

/** Scripts without spaces take about two characters for a word. */
function isFragment(text: string, words: number): boolean {
  const unspaced = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu)?.length ?? 0;
  return text.split(" ").length + unspaced / 2 < words;
}
