// What the labels of options mean in any agent.

const REFUSAL =
  /^(?:no(?:$|\s*[,.:;(–—-]| thanks| and | \w{1,3}\))|reject|deny|decline|cancel|abort|stop\b(?! ask| prompt)|not now|(?:don['’]t|do not) (?:trust|allow|run|enable|use|approve)|continue without (?:using|trusting|enabling)|skip(?:$| this| for now| until| \()|ignore\b(?! all)|quit|exit|back\b|go back|keep planning)/i;
const CONSENT = /^(?:yes|allow|approve|accept|run|proceed|continue|confirm|always|trust|ok)\b/i;

/** Whether a label is plainly a refusal. "Don't ask again" and "Skip confirmations" only start like one. */
export function isRefusal(label: string): boolean {
  return REFUSAL.test(label);
}

export function isConsent(label: string): boolean {
  return CONSENT.test(label) && !isRefusal(label);
}

/** Whether these labels offer both to go ahead and to refuse. */
export function offersApproval(labels: readonly string[]): boolean {
  return labels.some(isConsent) && labels.some(isRefusal);
}
