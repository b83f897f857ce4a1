// Everyday English wordings that tell what a sentence does. Speaker and structure come first, and hold in any language.

/** Any of these `|`-separated patterns, as whole words. An apostrophe in them may be curly or left out. */
function anyOf(patterns: string, prefix = String.raw`\b`): RegExp {
  const source = patterns
    .trim()
    .replace(/\s*\n\s*/g, "|")
    .replaceAll("'", "['’]?");
  return new RegExp(`${prefix}(?:${source})(?![\\w-])`, "i");
}

const FILLER = "(?:(?:ok|okay|yes|yeah|no|and|but|so|also|then|now|just|please|actually|good|great|sure)[,.! ]+){0,4}";
const opening = (patterns: string): RegExp => anyOf(patterns, `^${FILLER}`);
const YES = "y|yes|yeah|yep|ok|okay|sure|lgtm|do it|go ahead|sounds good";

export const human = {
  /** Says nothing without the message before it. */
  assent: new RegExp(`^${FILLER}(?:${YES}|please|go on|continue|proceed|thanks?(?: you)?|great|good)[.! ]*$`, "i"),
  agrees: opening(YES),
  asks: anyOf(
    "(?:can|could) (?:you|we)|please|let's|i (?:want|need)|i'd like|(?<!(?:not|n't|never) )(?:add|create|write|fix|implement|update)",
  ),
  /** Reads like a person, not like a program's output. */
  speaks: anyOf("i|we|you(?! (?:can|may|must))|please|let's|why|fix (?:it|this|that)"),
  isQuestion: opening("what|why|how|where|when|which|is|are|does|do (?:you|we)|did|should"),
  /** A rule that holds beyond the turn in which it was said. */
  standing: anyOf(`never(?! mind)|always|must|from now on|avoid|should(?:n't| not)|no new|only use|use only
    (?<!\\b(?:i|you|they|it|that|why) )(?:don't|do not)(?! (?:know|think|see|worry))|i (?:don't|do not) want`),
  constrains: anyOf(`can't|cannot|should(?! (?:we|i|it)\\b)|needs? to|ha(?:ve|s) to|only|without|make sure|ensure
    keep(?! going)|leave|required?|at (?:most|least)`),
  decides: anyOf(
    "let's (?!check|see|look)\\w+|go with|instead|rather|prefer|i think|we(?:'ll| will| should)|for now|is fine",
  ),
  /** Points the agent to what the project has. */
  pointsToExisting: anyOf("there(?:'s| is| are) already|we already"),
  startsAsChoice: opening("use|remove|drop|skip|keep|rename|revert|replace|move|change|yes|no"),
};

const SPEAKER =
  "(?:let me|let's|i'll|i will|i'm going to|i need to|i'm|i am|i've|i have|i|we'll|we)(?: (?:now|first|also|just))*";

export const assistant = {
  /** Leans on the sentence before it. */
  refersBack: /^(?:so|that|this|it|instead)\b/i,
  /** Tells what it is about to look at, or offers more. */
  narrates:
    anyOf(`${SPEAKER} (?:check|look|read|run|see|search|verify|inspect|explore|find|review|confirm|start|wait|mark|proceed|rerun|format|attempt)\\w*
    (?:want|like) me to|if you (?:want|like)|let me know`),
  chooses: anyOf(`decided|cho(?:se|ose|osing)|go(?:ing)? with|instead|rather than|recommend|deliberately|intentionally
    (?:the|best|right|simplest|safest) (?:fix|approach|solution|option) (?:is|was|would)|switch(?:ed|ing) to|root cause`),
  commits: anyOf(
    `${SPEAKER} (?:us(?:e|ed|ing)|ke(?:ep|pt)|ma(?:ke|de)|le(?:ave|ft)|(?:add|mov|remov|replac|drop|renam|extract|revert|chang|stor)\\w*)`,
  ),
  reports: opening("added|removed|replaced|moved|renamed|changed|kept|dropped|use|keep|move|replace|add|remove"),
  explains: anyOf("because|since|so|to (?:avoid|keep|prevent)|now \\w+s"),
  forbids: anyOf(`must(?! have| be \\w+ing)|cannot|can't|can only|requires?|not (?:allowed|supported|available|possible)
    (?:doesn't|does not|don't|do not|won't) (?:support|allow|accept|work)|only (?:works?|supports?|runs?)|incompatible`),
  limits: anyOf(
    "ha(?:s|ve) to|(?:will|would) (?:fail|break)|unless|at (?:most|least)|blocked|deprecated|only (?:if|when)|never",
  ),
  /** States how the project does things. */
  convention: anyOf(`conventions?|(?:same|existing|established) (?:\\w+ )?(?:patterns?|style|approach|structure|naming)
    consistent with|(?:codebase|repo|repository|project)(?: already)? (?:uses|follows|keeps|prefers)
    (?:match|mirror|follow)(?:es|s|ing)? (?:the )?(?:existing|other|rest)|we (?:always|usually)`),
};

export const sections = {
  goals: anyOf("goals?|summary|context|overview|problem|tasks?"),
  decisions: anyOf("decisions?|approach|design|plan|solution|fix|change[sd]|steps"),
  constraints: anyOf("constraints?|requirements?|rules?|verification|limitations?|out of scope"),
  patterns: anyOf("patterns?|conventions?"),
};
