import { edit, type RecordingLook, tool } from "../kit/recording-look.js";

/** Seen in OpenCode 1.15 to 1.19. */
export const recording: RecordingLook = {
  banners: [/^ +● Tip \p{Lu}/u],
  interfaceRows: [],
  interfaceTexts: [
    /^Ask anything(?:…|\.{3})/,
    /^(?:Build|Plan|Code) +· [^·]+$|^▣ +[^·]+ · [^·]+$/,
    /^[\d,]+ tokens$|^\d+% used$|^\$[\d.]+ spent$|^LSPs (?:are disabled|will activate)/,
  ],
  inputRow: /^ *┃ {1,2}\S/,
  steps: [
    [/^(?:← |# )(Edit|Write|Wrote|Patched|Created) (\S+)$/, edit],
    [/^# Todos$/, () => ({ kind: "plan" })],
    [/^▣ .* · interrupted$/, () => ({ kind: "interrupted" })],
    [/^▣ .* · [\d.hm ]+m?s$/, () => ({ kind: "turn_end" })],
    [/^(?:Thinking|Thought): /, () => ({ kind: "thinking" })],
    [/^[→✱%⚙◈] ((?:Read|Glob|Grep|List|WebFetch|\w+_\w+)\b.*)/, tool],
  ],
};
