import { edit, type RecordingLook } from "../kit/recording-look.js";

/** What Kilo 7.7.7 adds to the look of OpenCode, which is tried on every recording too. */
export const recording: RecordingLook = {
  banners: [],
  interfaceRows: [/^[ █▀]*[\u{1fb00}-\u{1fb3b}][ █▀\u{1fb00}-\u{1fb3b}]*$/u],
  interfaceTexts: [
    /^(?:▼ )?(?:Token Usage|Code Indexing|Models \(\d+\))$/,
    /^(?:Input|Output|Reasoning|Cache (?:read|write|rate)|Cost) {10,}\$?[\d,.]+%?$/,
  ],
  steps: [[/^← (Edit|Write) (\S+) +· (?:auto-)?approved /, edit]],
};
