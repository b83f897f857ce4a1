import type { RecordingLook } from "../kit/recording-look.js";

/** Seen in Qwen Code 0.24.4. Its tool calls have the look that the general rules know, and its errors that of Gemini CLI. */
export const recording: RecordingLook = {
  banners: [/^[\s\u2500-\u259f]*>_ Qwen Code \(v\d/, /^ {2}Tips: \p{Lu}/u],
  interfaceRows: [
    // The spinner's row holds a joke, and in a narrow terminal the timer wraps.
    /^ {2}(?:\.{1,3}|[\u2800-\u28ff]) .*(?:\(\d[\dhms. ]* · |Waiting for user confirmation)/,
    /^[ .]+(?:\(\d[\dhms. ]* · .*)?(?:esc )?(?:to )?cancel\)$/,
    /^ {2}➜ \S+ · /,
    /^ {2}(?:Enter to steer · |Ctrl\+Q to queue · |.{0,30}\(shift \+ tab to cycle\))/,
  ],
  interfaceTexts: [/^(?:Error|Signal): \(none\)$/],
  steps: [
    [/^●\ufe0e? Request cancelled/, () => ({ kind: "interrupted" })],
    // A reply has another bullet.
    [/^●\ufe0e /, () => ({ kind: "notice" })],
    [/^x Shell \{"command":"(.+?)(?<!\\)"/, ([, text = ""]) => ({ kind: "command", text, failed: true })],
    [/^\? ExitPlanMode /, () => ({ kind: "plan" })],
  ],
};
