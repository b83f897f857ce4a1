import { error, type RecordingLook } from "../kit/recording-look.js";

/** Seen in Cline 3.0.76. Its tool calls have the look that the general rules know. */
export const recording: RecordingLook = {
  banners: [/^ *Use \/ for slash commands, @ for file mentions/, /^│ Queued messages:/],
  interfaceRows: [
    /^ *[@*.]*@{4}[@*. ]*$/,
    /^ *(?:❯ )?What can I do for you\?\s*$/,
    /^ ?[\u2800-\u28ff] Thinking\.{3} \(esc to cancel\)/,
    /^.{0,200} [○●] Plan [○●] Act \(Tab\)\s*$/,
    /^ *(?:\S+ )?Auto-approve all (?:en|dis)abled \(Shift\+Tab\)/,
    /^ *\[y\] Approve +\[n\] Deny/,
  ],
  interfaceTexts: [],
  steps: [[/^\* (Error: .+)/, error]],
};
