import { agentsWith } from "../agents/index.js";
import type { RecordingLook, StepRule } from "../agents/kit/recording-look.js";
import { AnyOf } from "./any-of.js";

/** The looks of all agents as one, since a recording does not say who is in it, and may hold several. */
export interface Looks {
  banner: AnyOf;
  interfaceRow: AnyOf;
  interfaceText: AnyOf;
  inputRow: AnyOf;
  steps: readonly StepRule[];
}

/** What many programs show alike. */
const COMMON: RecordingLook = {
  banners: [],
  interfaceRows: [],
  interfaceTexts: [
    /^(?:\? )?for shortcuts$|^esc (?:to )?interrupt$|^Press Ctrl[+-][CD] again to exit/,
    /^(?:Ask anything|Type (?:your|a) message)(?:…|\.{3}|$)/,
    /^(?:Press )?(?:[Ee]nter|[Ee]sc|[Tt]ab|↑\/↓) to \w+(?: ·| or) .*\b(?:[Ee]sc|[Ee]nter|[Tt]ab) to /,
  ],
  steps: [],
};

export async function loadLooks(): Promise<Looks> {
  const looks = [...(await Promise.all(agentsWith("recording").map((agent) => agent.recording()))), COMMON];
  const anyOf = (patternsOf: (look: RecordingLook) => readonly RegExp[]): AnyOf => new AnyOf(looks.flatMap(patternsOf));
  return {
    banner: anyOf((look) => look.banners),
    interfaceRow: anyOf((look) => look.interfaceRows),
    interfaceText: anyOf((look) => look.interfaceTexts),
    inputRow: anyOf((look) => (look.inputRow ? [look.inputRow] : [])),
    steps: looks.flatMap((look) => look.steps),
  };
}
