import { error, type RecordingLook } from "../kit/recording-look.js";

/** Seen in Gemini CLI 0.1 to 0.72. Its tool calls have the look that the general rules know. */
export const recording: RecordingLook = {
  banners: [
    /^ ?Tips for getting started:/,
    /^[\s\u2500-\u259f]*Gemini CLI v\d+\.\d+\.\d+/,
    /^│ +Agent powering down\. Goodbye!/,
    /^[│ \u2800-\u28ff]*Waiting for auth\.{3}/,
  ],
  interfaceRows: [
    // The spinner's row holds a joke or the title of a thought, and in a narrow terminal the timer wraps.
    /^ ?[\u2800-\u28ff] .*(?:\(esc to(?: cancel,|\s*$)|Waiting for user confirmation)/,
    /^ *Using:? \d+ (?:GEMINI\.md|MCP server|context file|open file)/,
    /^[~/.].*(?:no sandbox|context left\)\s*$)|^\S+ .*\/docs\) +context left\)/,
    /^ *Press ctrl-s to show more lines/,
    /^ *workspace \(\/directory\) /,
    /^[\s\u2500-\u259f]*Authenticated with \S+ \/auth/,
    /^ ?(?:\w+ )?Shift\+Tab to (?:accept edits|manual|plan)/,
  ],
  interfaceTexts: [/^Type your message or @path\/to\/file$/, /^\d+s\)$/],
  steps: [
    [/^Ready to start implementation\?$/, () => ({ kind: "plan" })],
    [/^Plan approved/, () => ({ kind: "plan_approved" })],
    [/^(?:ℹ +)?Request cancelled/, () => ({ kind: "interrupted" })],
    [/^✕ +\[(API Error.*?)\]?$/, error],
    [/^✦ Chat history compressed/, () => ({ kind: "notice" })],
  ],
};
