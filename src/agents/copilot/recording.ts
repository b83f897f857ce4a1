import { edit, error, type RecordingLook, tool } from "../kit/recording-look.js";

/** Seen in Copilot CLI 1.0.102. */
export const recording: RecordingLook = {
  banners: [/^ +╭─╮╭─╮/, /^ +╰─╯╰─╯ +Copilot v\d/, /^ ● Tip: \/\w/, /^ ● No copilot-instructions\.md found/],
  interfaceRows: [
    /^ \[?Current\]? +\[?Sessions\]? +\[?Issues/,
    /^ [~/]\S* \[⎇ /,
    /^ (?:← open sidebar · )?(?:Interactive|Plan|Autopilot|Shell) · /,
    /^ [●◉◎○] (?:Working\b.*\besc |Loading: )/,
  ],
  interfaceTexts: [/^\[pending · ↑ recall\]/],
  steps: [
    [/^✗ ((?:Authentication failed with|Failed to get response from|Execution failed|[45]\d\d ).*)/, error],
    [/^❯ (.+?) +\d\d:\d\d$/, ([, text = ""]) => ({ kind: "prompt", text })],
    // A command's row holds the model's description of it, and the command itself stands below.
    [/^✗ Shell .*(?:aborted by user|The user rejected)/, () => ({ kind: "notice" })],
    [
      /^✗ Shell (.+?) +Failed with (exit code \d+)/,
      ([, about, code]) => ({ kind: "error", text: `${about}: ${code}` }),
    ],
    [/^\$ (Shell .+)/, tool],
    [/^(?:\S{1,3} )(Edit|Create) (\S+) \+\d+(?: -\d+)?\b/, edit],
    [/^[●○] (\S+ \(MCP: [^)]+\).*)/, tool],
    [/^Plan Ready for Review$/, () => ({ kind: "plan" })],
    [
      /^● (?:MCP Servers reloaded|Request failed due to a transient|Folder .* trusted folders)/,
      () => ({ kind: "notice" }),
    ],
  ],
};
