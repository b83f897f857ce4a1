import { error, type RecordingLook } from "../kit/recording-look.js";

/** Seen in pi 1.10.0. Its commands look like a shell's, and only a background colour marks its prompts. */
export const recording: RecordingLook = {
  banners: [/^ ▀▀█ +v\d+\.\d+/],
  interfaceRows: [
    /^ (?:Press ctrl\+o to show full startup help|ctrl\+o more\s*$)/,
    /^── (?:[\u2800-\u28ff] |─* ?[↑↓] \d+ more )/,
    /^(?:[↑↓RW$][\d.]+[kM]? )*(?:\(sub\) )?(?:[\d.]+%|\?)\/[\d.]+[kM](?: |$)/,
    /^ (?:↳ \S+ to edit all queued messages|Elapsed [\d.]+s\s*$|↑↓ navigate )/,
  ],
  interfaceTexts: [],
  steps: [
    [/^(Error: (?:\d{3}:? \{|Retry failed after).*)/, error],
    [/^Command exited with code [1-9]\d*$/, () => ({ kind: "status", failed: true })],
  ],
};
