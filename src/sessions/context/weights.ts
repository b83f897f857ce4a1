import { assistant, human, sections } from "./cues.js";
import type { Sentence } from "./sentences.js";

export const HEADINGS = ["goals", "decisions", "constraints", "patterns"] as const;
export type Heading = (typeof HEADINGS)[number];

/** How much a sentence deserves a place under each heading. */
export type Weights = Partial<Record<Heading, number>>;

/** What the human typed outweighs everything else. The assistant's sentences weigh 3 to 9, pasted ones up to 12. */
export const TYPED = 20;
const MIN_ASSISTANT_WEIGHT = 3;
/** A shorter sentence says little on its own. */
export const SHORT_CHARS = 40;

export function weighTyped(text: string, weight = TYPED): Weights {
  const standing = human.standing.test(text);
  const isQuestion = human.isQuestion.test(text);
  const onlyRule = standing && human.startsAsRule.test(text) && !human.asks.test(text);
  return {
    goals: onlyRule ? 0 : weight + (human.asks.test(text) ? 1 : isQuestion ? -1 : 0),
    constraints:
      standing && !isQuestion
        ? weight + 2
        : !isQuestion && (human.constrains.test(text) || human.startsAsRule.test(text))
          ? weight - 1
          : 0,
    decisions: !isQuestion && (human.decides.test(text) || human.startsAsChoice.test(text)) ? weight - 1 : 0,
    patterns: assistant.convention.test(text) ? weight : 0,
  };
}

/** A plan or report that the human handed over: theirs in authority, but written like the assistant's prose. */
export function weighPasted(sentence: Sentence): Weights {
  const { text, form, section } = sentence;
  if (text.split(" ").length < 3) return {};
  const { decisions = 0, constraints = 0, patterns = 0 } = weighAssistant(sentence, 1);
  const isStep = form === "heading" && human.asks.test(text);
  const isRule = human.standing.test(text) || (form !== "heading" && sections.constraints.test(section));
  // Even without a telling word, what the human handed over is worth more than the assistant's weakest sentences.
  const plain = form !== "heading" && !isRule && constraints + patterns === 0 && text.split(" ").length >= 6 ? 4.5 : 0;
  return {
    goals: isStep ? 8 : pastedGoal(sentence, plain),
    decisions: Math.max(
      decisions && decisions + 1,
      isStep ? 6 : 0,
      section && !sections.goals.test(section) ? plain : 0,
    ),
    constraints: Math.max(constraints && constraints + 1, isRule ? 8 : 0),
    patterns: patterns && patterns + 2,
  };
}

function pastedGoal({ text, form, section }: Sentence, plain: number): number {
  if (form !== "heading" && sections.goals.test(section)) return 9;
  if (section) return 0;
  return human.asks.test(text) ? 6 : plain;
}

export function weighAssistant({ text, form, section }: Sentence, bonus: number): Weights {
  if (text.endsWith("?") || text.split(" ").length < 4) return {};
  const worth = (cue: RegExp, weight: number, subject = text): number => (cue.test(subject) ? weight : 0);
  const listed = (cue: RegExp, weight: number): number => (form === "bullet" ? worth(cue, weight, section) : 0);
  const drag =
    worth(assistant.narrates, 2.5) +
    (text.endsWith(":") || form === "heading" ? 0.75 : 0) +
    (text.length < SHORT_CHARS ? 0.5 : 0);
  const choice =
    worth(assistant.chooses, 4) +
    Math.max(worth(assistant.commits, 3.5), worth(assistant.reports, 2.5)) +
    listed(sections.decisions, 2);
  const kept = (weight: number): number => (weight - drag >= MIN_ASSISTANT_WEIGHT ? Math.min(9, weight - drag) : 0);
  return {
    decisions: kept(choice + worth(assistant.explains, 1.5) + bonus),
    constraints: kept(worth(assistant.forbids, 5) + worth(assistant.limits, 3.25) + listed(sections.constraints, 2)),
    patterns: kept(worth(assistant.convention, 6) + worth(assistant.habit, 3.25) + listed(sections.patterns, 3)),
  };
}
