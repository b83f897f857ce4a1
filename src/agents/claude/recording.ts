import { command, edit, error, type RecordingLook, tool } from "../kit/recording-look.js";

/** Seen in Claude Code 2.0.74 to 2.1.358, with the wordings of 1.0 that differ. */
export const recording: RecordingLook = {
  banners: [
    /^[\s\u2500-\u259f]*Claude Code v\d+\.\d+\.\d+/,
    /^[│ ]*✻ Welcome to Claude Code/,
    /^ ?Tips for getting started:/,
    /^ *(?:⎿\s+|※ )Tip: /,
  ],
  interfaceRows: [
    /^ *[⏵⏸]+ .*\b(?:mode|permissions|edits) on\b/,
    /^ *[·✢✳✶✻✽*] [\p{Lu}][\p{L}'-]+…(?: +\(|\s*$)/u,
    /^ *⎿\s+(?:SessionStart:\w+ hook succeeded:|Running…|Waiting…)\s*$/,
    /^ *(?:[▐▝▘▛▜█▌▟▙▗▖]+ ){1,4} +(?:\w+ [\d.]+.* · |[~/])/,
  ],
  interfaceTexts: [
    /^Try "[^"]+"?$|^Press up to edit queued messages$/,
    /^(?:low|medium|x?high|max) · \/effort$|^\d+ MCP servers? (?:failed|needs? auth) · \/mcp/,
    /^\(ctrl\+b .*to run in background\)$|^\/model to try |^tmux focus-events off/,
    // A tool that is under way is shown again, in the past tense, when it has run.
    /^(?:Calling \S+ \d+ times|Searching for (?!1 )\d+ |Reading (?!1 )\d+ ).*…/,
  ],
  steps: [
    [/^[●⏺] Bash\((.+?)\)?$/, command],
    [/^⎿ +\$ (.+)/, command],
    [
      /^(?:[●⏺] )?(?:\p{Lu}.*, r|R)an \d+ shell commands?\b(.* · \d+ failed)?/u,
      ([, failed]) => ({ kind: "status", failed: failed !== undefined }),
    ],
    [/^[●⏺] (\p{Lu}\p{Ll}+ing (?:for )?\d+ .*)…$/u, tool],
    [/^[●⏺] (Write|Update|Edit|MultiEdit|Create|NotebookEdit)\((.+)\)(?:…)?$/, edit],
    [/^⎿ +(Wrote) \d+ lines? to (\S+)/, edit],
    [/^(?:[●⏺] )?(?:Updated plan|Update Todos|Here is Claude's plan:)$/, () => ({ kind: "plan" })],
    [/^(?:[●⏺] )?(?:User a|A)pproved Claude's plan/, () => ({ kind: "plan_approved" })],
    [/^(?:⎿ +)?· (.+\?) → (.+)/, ([, question = "", answer = ""]) => ({ kind: "choice", question, answer })],
    [/^(?:[⎿∷] +)?Interrupted(?: by user| ·|$)/, () => ({ kind: "interrupted" })],
    [/^(?:[●⏺⎿] +)?((?:API Error|Credit balance (?:is )?too low|You've hit your .*limit).*)/, error],
    [/^[∴✻]? ?Thinking…$/, () => ({ kind: "thinking" })],
    [/^\p{Lu}\p{Ll}+ed for (?:\d+[hms] ?)+(?:$|·)/u, () => ({ kind: "turn_end" })],
    [
      /^[●⏺] (?:(?:User a|A)nswered Claude's|Agent ".*" (?:finished|completed)|Background command )/,
      () => ({ kind: "notice" }),
    ],
    [/^[●⏺] ((?:Web Search|[\w-]+ - [\w-]+ (?:\(MCP\))?)\(.*|.* \(MCP\).*)/, tool],
    [/^(?:[●⏺] )?((?:Read|Search|Call|List|Ran|Running|Quer)\w* .*?)…? \(ctrl\+[or] to expand\)$/, tool],
  ],
};
