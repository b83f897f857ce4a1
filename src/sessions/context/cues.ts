/** Wordings that tell what a sentence does. They are English; other languages are filed by speaker alone. */

/** Any of these `|`-separated patterns, as whole words. An apostrophe in them may be curly or left out. */
function anyOf(patterns: string, prefix = String.raw`\b`): RegExp {
  const source = patterns
    .trim()
    .replace(/\s*\n\s*/g, "|")
    .replaceAll("'", "['’]?");
  return new RegExp(`${prefix}(?:${source})(?![\\w-])`, "i");
}

const FILLER =
  "(?:(?:ok|okay|yes|yeah|yep|no|nah|and|but|so|also|then|now|just|please|pls|actually|maybe|oh|good|great|sure|i think)[,.! ]+){0,4}";
const opening = (patterns: string): RegExp => anyOf(patterns, `^${FILLER}`);

export const human = {
  /** Says nothing without the message before it. */
  assent: new RegExp(
    `^${FILLER}(?:y|ok|okay|yes|yeah|yep|yup|sure|please|lgtm|do (?:it|that)|go(?: ahead| for it| on)?|sounds good|continue|proceed|thanks?(?: you)?|cool|nice|great|perfect|good|[a-d1-4])[.! ]*$`,
    "i",
  ),
  agrees: opening(
    "yes|yeah|yep|yup|sure|ok|okay|y|do (?:it|that)|go ahead|sounds good|lgtm|agreed|make those|option \\w|[a-d1-4]$",
  ),
  asks: anyOf(`can (?:you|we)|could (?:you|we)|please|let's|i(?: also| just)? (?:want|need|would like)|i'd (?:like|love)|we need
    add|create|write|fix|implement|commit|update|build|remove|move|review|document|put|open|change|run|check`),
  /** Reads like a person, not like a program's output. */
  speaks: anyOf("i|we|you(?! (?:can|may|must))|please|let's|why|fix (?:it|this|that|them|these)"),
  commands: opening(
    "read|use|make|add|fix|check|look|update|remove|write|create|explain|tell|give|show|help|commit|keep|don't|do not|validate|verify|investigate|change",
  ),
  isQuestion: opening("what|why|how|where|when|which|who|is|are|does|do (?:you|we|they)|did|should|if so"),
  /** A rule that holds beyond the turn in which it was said. */
  standing:
    anyOf(`never(?! mind)|always|must|mustn't|from now on|under no circumstances|at all times|not allowed|forbidden
    (?<!\\b(?:i|you|they|it|that|which|tests|these|why) )(?:don't|do not)(?! (?:know|think|see|understand|worry|have|get|need))
    i (?:don't|do not) want|should(?:n't| not)|no new|only (?:use|ever|touch|edit|change)|use only|has to (?:be|stay|work|remain)|avoid|remember (?:to|that)
    keep (?:all|every|everything|the public|it)|stick (?:to|with)|deadline`),
  constrains:
    anyOf(`don't(?! (?:know|think|see|understand))|do not|can't|cannot|won't|should(?! (?:we|i|it)\\b)|needs? to|ha(?:ve|s) to|only|without
    make sure|makes? sure|ensure|keep(?! going)|leave|no (?:need|more|longer|\\w+ (?:and|or) no)|not (?:in|on|the|a|to|for|use|using|yet)|requires?|required|requirements?
    at (?:most|least)|no more than|limit(?:ed)?|before (?:you|we|\\w+ing)|compatib\\w+|preserve|remember|important|be careful|stay|remain|unchanged|as is|we're (?:in|on|using)`),
  startsAsRule: opening("never(?! mind)|always|don't|do not|avoid|keep(?! going)|only|no \\w+"),
  decides:
    anyOf(`let's (?!check|see|look|try to|research|discuss|think)\\w+|go(?:ing)? with|instead|rather|i(?:'d)? prefer|i think|i'm (?:thinking|fine|ok|okay)|decided?
    we(?:'ll| will| should| want| do| can| don't need)|i(?:'ll| will) \\w+|option \\w|switch(?:ing)? to|is (?:fine|great|ok|enough)|for now|skip|drop|not worth|stick (?:to|with)|should be
    (?:take|leave) [\\w ]{0,20}(?:out|away)|get rid of|agreed?|makes sense|no need`),
  startsAsChoice: opening(
    "use|remove|keep|make it|rename|revert|replace|move|change|do \\d\\S*|yes|yeah|no|nah|nope|na",
  ),
};

export const assistant = {
  /** Leans on the sentence before it. */
  refersBack:
    /^(?:so|that|this|it|these|those|instead|therefore)\b(?! (?:repo|project|codebase))|\b(?:it|that|them|this)(?: instead| that way)?[.:]$/i,
  /** Tells what it is about to look at, or asks. */
  narrates:
    anyOf(`(?:let me|let's|i'll|i will|i'm going to|i need to|i'm|i am)(?: (?:now|first|also|just|quickly|then|start by|try to))* (?:check|look|read|run|re-?run|see|search|verify|inspect|examine|explore|find|test|review|confirm|investigate|start|take a|get|grab|pull|wait|know|try|fetch|open the file|understand|analy[sz]|mark|help|do (?:a|one))\\w*
    i (?:now )?(?:have (?:a|all|everything|enough)|understand)|readback|here's what|(?:want|like) me to|would you like|if you (?:want|like|prefer)|should i|shall i`),
  chooses:
    anyOf(`decided|decision(?=:| is| was)|cho(?:se|ose|sen|osing)|i picked|rul(?:ed|ing) out|agreed|opt(?:ed|ing)|go(?:ing)? with|went with|settled on|instead|rather than|in favou?r of|recommend(?:ed|ation)?|avoid(?:ed|ing)
    (?:the|my|best|right|better|simplest|cleanest|safest|cleaner|simpler|correct|proper) (?:fix|approach|plan|solution|option|way|choice|move)|deliberately|intentionally|on purpose|trade-?off
    switch(?:ed|ing) to|dropping|no need (?:to|for)|not worth|stick(?:ing)? (?:to|with)|i(?:'d| would) (?:keep|use|go|leave|put|make|move|drop|remove|suggest)`),
  commits: anyOf(
    `(?:i'll|i will|we'll|we will|let me|let's|i'm going to|i'm|i am|i've|i have|i|we can|we should|we need to|i need to|i can)(?: (?:now|also|just|then|only|still|simply|therefore))* (?:us(?:e|ed|ing)|ke(?:ep|pt|eping)|ma(?:ke|de|king)|add(?:ed|ing)?|creat\\w+|mov\\w+|put(?:ting)?|remov\\w+|replac\\w+|le(?:ave|ft|aving)|drop\\w*|skip\\w*|split\\w*|renam\\w+|switch\\w*|treat\\w*|round\\w*|stor(?:e|ed|ing)|pass\\w*|return\\w*|thr[oe]w|wrap\\w*|extract\\w*|revert\\w*|chang\\w+|implement\\w*|refactor\\w*|simplif\\w+|pin\\w*|bump\\w*|default\\w*|reus\\w+|rewr\\w+|convert\\w*|compar\\w+|set(?:ting)?|updat\\w+|delet\\w+|appl\\w+|give|build)`,
  ),
  reports:
    opening(`added|removed|replaced|moved|renamed|switched|changed|kept|dropped|reverted|extracted|bumped|pinned|converted|simplified|skipped|left|split|made
    use|uses|using|keep|move|replace|leave|add|remove|drop|give|decide|store|treat|make|return|apply`),
  explains: anyOf(
    "because|since|so(?: that)?|to (?:avoid|keep|prevent|preserve|match|ensure)|which (?:means|keeps|avoids)|that way|otherwise|root cause|now (?:uses?|returns?|defaults?|lives?)",
  ),
  forbids:
    anyOf(`must|mustn't|cannot|can't|can only|requires?|required|not (?:allowed|supported|available|possible|installed|permitted|compatible|\\w+-safe)|unsupported|unavailable
    (?:doesn't|does not|don't|do not|won't) (?:support|allow|accept|work|expose|have access)|should(?:n't| not| never)|only (?:works?|supports?|accepts?|allows?|available|runs?|applies)|(?<!your )(?:limitations?|constraints?)|incompatible|(?<!['’]ll )never`),
  limits:
    anyOf(`needs? (?:to be|an?|the)|ha(?:s|ve) to|(?:will|would) (?:fail|break)|fails? (?:if|when|unless|on|without)|unless|limit(?:ed|s)?|at (?:most|least)|maximum|minimum|blocked|protected|read-only|deprecated
    enforce[sd]?|rejects?|forbids?|expects|depends on|only (?:if|when|on|in)|\\w+-only|(?:is|are) \\w+ \\(?not|(?:there is|there's|has) no|isn't (?:set|installed|available|supported)|caveat|note that|be aware|off limits|backwards?[ -]compat\\w+|always`),
  convention:
    anyOf(`conventions?|conventional|idiom(?:s|atic)?|(?:this|that) pattern|(?:same|existing|established|current|usual|similar) (?:\\w+ )?(?:patterns?|style|approach|structure|layout|format|naming|shape)
    patterns? (?:used|as|from|of|in|is)|consistent(?:ly)? with|for consistency|(?:codebase|repo|repository|project|team|package|tests?|code)(?: already| here)? (?:uses?|follows?|keeps?|prefers?|relies|is organi[sz]ed|is set up)
    (?:like|as) (?:in )?(?:the )?(?:other|rest|existing)|(?:in|across|of) (?:the|this|your) (?:codebase|code base)|(?:match|mirror|follow)(?:es|s|ed|ing)? (?:the |our |your )?(?:existing|other|rest|same|how|what)|same (?:way )?as the|elsewhere in|throughout the|everywhere|we (?:always|usually|normally|use)|our \\w+ (?:framework|library|helpers?|style)|code style|style guide`),
  habit:
    anyOf(`(?:the|a) (?:\\S+ ){0,3}patterns?|already (?:uses?|has|have|does|exists?)|existing (?:\\w+ )?(?:helpers?|tests?|code|functions?)|lives? (?:in|under)|(?:is|are) (?:defined|kept|stored|generated|registered|managed) (?:in|under|by|via|with)
    (?:each|every|all) \\w+ (?:has|have|is|are|uses?|lives?|implements?|gets?)|(?:CLAUDE|AGENTS|CONTRIBUTING)\\.md (?:says|requires)|naming`),
};

export const sections = {
  goals: anyOf("goals?|summary|context|overview|objectives?|problem|tasks?|target"),
  decisions: anyOf(
    "decisions?|approach|design|plan|propos\\w*|solution|fix|recommend\\w*|changes|steps|suggest\\w*|strategy",
  ),
  constraints: anyOf(
    "constraints?|requirements?|rules?|verification|acceptance|caveats?|limitations?|non-goals?|out of scope|important",
  ),
  patterns: anyOf("patterns?|conventions?|style"),
};
