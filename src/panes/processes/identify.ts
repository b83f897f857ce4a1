import path from "node:path";

export interface Program {
  /** `claude`, `codex`, `opencode`, `gemini`, or another program's own name. */
  name: string;
  /** A `shell` is an interactive one with nothing running in it. */
  role: "agent" | "shell" | "editor" | "other";
  /** Its place in the process list, when it was found there. */
  index?: number;
  /** The agent runs without its interface, as with `claude -p`. */
  headless?: boolean;
}

const AGENTS = new Set(
  "claude codex opencode gemini aider cursor-agent amp goose copilot crush qwen droid kiro-cli cline auggie openhands kimi vibe".split(
    " ",
  ),
);
/** Where the executable's own name says nothing: a package's entry script, or a binary named after its version. */
const INSTALL_PATHS: readonly [RegExp, string][] = [
  [/@anthropic-ai\/claude-code(?:$|[@/-])|\/claude\/versions\/[^/]+$/, "claude"],
  [/@openai\/codex(?:$|[@/])|(?:^|\/)codex-(?:x86_64|aarch64)-[\w-]+$/, "codex"],
  [/(?:^|\/)opencode-ai(?:$|[@/])|(?:^|\/)\.opencode$/, "opencode"],
  [/@google\/gemini-cli(?:$|[@/])/, "gemini"],
  [/@github\/copilot(?:$|[@/])/, "copilot"],
  [/@sourcegraph\/amp(?:$|[@/])/, "amp"],
  [/\/cursor-agent\/versions\//, "cursor-agent"],
];
const HEADLESS: Record<string, RegExp> = {
  claude: /^(?:mcp|update|doctor) |(?:^| )(?:-p|--print) /,
  codex: /^(?:exec|e|app-server|mcp-server|review) /,
  opencode: /^(?:run|serve|web|acp) /,
  gemini: /(?:^| )(?:-p|--prompt) /,
};
const SHELL = /^(?:sh|bash|zsh|fish|dash|ash|m?ksh|t?csh|nu|xonsh|elvish|pwsh)$/;
const RUNNER = /^(?:node|nodejs|bun|bunx|deno|npx|npm|pnpm|yarn|uvx|python[\d.]*|Python)$/;
const RECORDER = /^(?:asciinema|script|ttyrec)$/;
const EDITOR = /^(?:vi|view|vim(?:\.\w+)?|nvim|emacs|nano|hx)$/;

/** Names what is in front in a pane, from its foreground processes (outermost first) and the multiplexer's guess. */
export function identify(processes: readonly (readonly string[])[], command: string, title = ""): Program {
  const names = processes.map(programName);
  for (const [index, name] of names.entries()) {
    // An agent in an editor's terminal does not get the pane's keys.
    if (EDITOR.test(name)) return { name, role: "editor", index };
    if (!AGENTS.has(name)) continue;
    const argv = processes[index] ?? [];
    const own = argv.slice(RUNNER.test(baseName(argv[0] ?? "")) ? argv.indexOf(scriptOf(argv)) + 1 : 1);
    const words = own.map((word) => (word.includes(" ") ? "_" : word));
    return { name, role: "agent", index, headless: HEADLESS[name]?.test(`${words.join(" ")} `) };
  }
  // Claude Code's native build can show its version as its name.
  const versioned = /^\d+\.\d+\.\d+$/;
  const index = names.findIndex((name) => versioned.test(name));
  if ((index >= 0 || versioned.test(command)) && /^[✳◐◑]/.test(title)) return { name: "claude", role: "agent", index };
  const inner = names.find((name) => !RECORDER.test(name));
  if (inner) return { name: inner, role: "other" };
  const name = baseName(command);
  if (AGENTS.has(name)) return { name, role: "agent" };
  if (names.length > 0) return { name: `a shell under ${names[0]}`, role: "shell" };
  return { name, role: SHELL.test(name) ? "shell" : EDITOR.test(name) ? "editor" : "other" };
}

export function isInteractiveShell([program = "", ...args]: readonly string[]): boolean {
  return SHELL.test(baseName(program)) && args.every((word) => word.startsWith("-") && !/^-\w*c/.test(word));
}

function programName(given: readonly string[]): string {
  // A process that sets its title, as npm does, has all its words in the first argument.
  const argv = given.length === 1 && !given[0]?.startsWith("/") ? (given[0] ?? "").split(" ") : given;
  const [executable = ""] = argv;
  const name = baseName(executable);
  const file = RUNNER.test(name) ? scriptOf(argv) : executable;
  const agent = INSTALL_PATHS.find(([pattern]) => pattern.test(file))?.[1];
  // A project's own gemini.js is not the agent; an installed one lies in a bin folder.
  const base = baseName(file.includes("bin/") ? file.replace(/\.[cm]?js$/, "") : file).replace(/@[\w.]+$/, "");
  return agent ?? (AGENTS.has(base) || RECORDER.test(base) ? base : name);
}

function scriptOf(argv: readonly string[]): string {
  const isValue = (at: number): boolean => /^(?:-r|--require|--import|--loader)$/.test(argv[at - 1] ?? "");
  const skips = /^-|^(?:exec|dlx|x|run)$|(?:^|\/)(?:npx|npx-cli\.js)$/;
  return argv.find((word, at) => at > 0 && !skips.test(word) && !isValue(at)) ?? "";
}

function baseName(file: string): string {
  return path.basename(file).replace(/^-|\.exe$/g, "");
}
