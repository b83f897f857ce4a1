// What the labels of options mean in any agent.

const REFUSING_START =
  /^(?:no|reject|deny|decline|cancel|abort|stop|not now|(?:don['’]t|do not)(?! ask| show)|continue without|skip|ignore|quit|exit|back|go back|keep planning)\b/i;
const CONSENT = /^(?:yes|allow|approve|accept|run|proceed|continue|confirm|always|trust|ok)\b/i;
const BETWEEN_CLAUSES = /\s*[,.:;·()[\]]\s*|\s(?:and|&|[–—-])\s|[–—]/;

/** Whole clauses that say no. */
const REFUSALS = [
  /^(?:no|no thanks|not now|go back|keep planning|back(?: to [\w ]+)?)$/,
  /^(?:reject|deny|decline|cancel|abort|stop|quit|exit|skip|ignore)(?: (?:it|this|once|for now|this time|until next version))?$/,
  /^(?:reject|deny|decline|cancel|abort|stop)(?: th(?:e|is))? (?:all|always|task|request|command|edit|changes?|plan|call|tool|action|with feedback)$/,
  /^(?:don't|do not) (?:trust|allow|run|enable|use|approve|apply)(?: (?:it|th(?:e|is|ese)(?: mcp)? \w+))?$/,
  /^(?:continue|start) without (?:it|(?:these )?permissions|running it|(?:using|trusting|enabling)(?: (?:it|th(?:e|is|ese)(?: mcp)? \w+))?)$/,
];

/** Whole clauses that may follow a no and take nothing back: a key, or what happens instead. */
const AFTER_REFUSAL = [
  /^(?:\w|esc(?:ape)?|tab|ctrl\+\w)(?: or \w{1,3}| to (?:stop|cancel))?$/,
  /^(?:default|recommended|thanks|this session only|hooks won't run|maybe later(?: with \S+)?)$/,
  /^(?:tell|ask) [\w ]{1,30} (?:what to (?:do|change)(?: differently| instead)?|why)$/,
  /^(?:suggest|request|give|provide|add|type) (?:a |your )?(?:changes|feedback|reason)$/,
  /^(?:stay in plan mode|refine with ultraplan[\w ]*|block this host in the future|disable external imports)$/,
];

/** Whether every part of a label is known to refuse. "No need to ask again" and "No, just run it" only start like that. */
export function isRefusal(label: string): boolean {
  const [first = "", ...rest] = label.toLowerCase().replaceAll("’", "'").split(BETWEEN_CLAUSES);
  const refuses = (clause: string): boolean => REFUSALS.some((known) => known.test(clause));
  return (
    refuses(first) &&
    rest
      .map((clause) => clause.trim().replace(/^(?:and|but) /, ""))
      .every((clause) => clause === "" || refuses(clause) || AFTER_REFUSAL.some((known) => known.test(clause)))
  );
}

/** Enough to tell a dialog from other text, and never to tell what an option does. */
export function startsLikeRefusal(label: string): boolean {
  return REFUSING_START.test(label);
}

export function isConsent(label: string): boolean {
  return CONSENT.test(label) && !isRefusal(label);
}

/** Whether these labels seem to offer both to go ahead and to refuse. */
export function offersApproval(labels: readonly string[]): boolean {
  return labels.some(isConsent) && labels.some((label) => startsLikeRefusal(label) && !isConsent(label));
}
