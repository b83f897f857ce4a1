import path from "node:path";
import type { Agent } from "../../agents/agent.js";
import { agentNamed, agents } from "../../agents/index.js";

export interface PaneProgram {
  /** An agent's id, or another program's own name. */
  name: string;
  /** A `shell` is an interactive one with nothing running in it. */
  role: "agent" | "shell" | "editor" | "other";
  /** Its place in the process list, when it was found there. */
  index?: number;
  /** The agent runs without its interface. */
  headless?: boolean;
  /** It shows the screen of another program that cannot be seen from here, as ssh does. */
  relays?: boolean;
}

const SHELL = /^(?:sh|bash|zsh|fish|dash|ash|m?ksh|t?csh|nu|xonsh|elvish|pwsh)$/;
const RUNNER = /^(?:node|nodejs|bun|bunx|deno|npx|npm|pnpm|yarn|uvx|python[\d.]*|Python)$/;
const RECORDER = /^(?:asciinema|script|ttyrec)$/;
const RELAYS = new Set([
  "abduco",
  "autossh",
  "bwrap",
  "devcontainer",
  "distrobox",
  "doas",
  "docker",
  "docker-compose",
  "dtach",
  "et",
  "firejail",
  "gcloud",
  "incus",
  "kubectl",
  "limactl",
  "lxc",
  "mosh",
  "mosh-client",
  "multipass",
  "nerdctl",
  "nsenter",
  "orb",
  "podman",
  "run0",
  "screen",
  "ssh",
  "su",
  "sudo",
  "tmux",
  "tmux:",
  "toolbox",
  "tsh",
  "vagrant",
  "zellij",
]);
const EDITOR = /^(?:vi|view|vim(?:\.\w+)?|nvim|emacs|nano|hx)$/;

/** Names what is in front in a pane, from its foreground processes (outermost first) and the multiplexer's guess. */
export function identify(
  processes: readonly (readonly string[])[],
  command: string,
  title = "",
  otherAgents: readonly string[] = [],
): PaneProgram {
  const names = processes.map((argv) => programName(argv, otherAgents));
  for (const [index, name] of names.entries()) {
    // An agent in an editor's terminal does not get the pane's keys.
    if (EDITOR.test(name)) return { name, role: "editor", index };
    const agent = agentNamed(name);
    if (!agent && !otherAgents.includes(name)) continue;
    const argv = processes[index] ?? [];
    const own = argv.slice(RUNNER.test(baseName(argv[0] ?? "")) ? argv.indexOf(scriptOf(argv)) + 1 : 1);
    const words = own.map((word) => (word.includes(" ") ? "_" : word));
    if (agent?.process.arguments?.test(`${words.join(" ")} `) === false) continue;
    return { name, role: "agent", index, headless: agent?.process.headless?.test(`${words.join(" ")} `) };
  }
  const versioned = /^\d+\.\d+\.\d+$/;
  const index = names.findIndex((name) => versioned.test(name));
  const titled = agents.find(({ process }) => process.versionedTitle?.test(title));
  if (titled && (index >= 0 || versioned.test(command))) return { name: titled.id, role: "agent", index };
  const inner = names.find((name) => !RECORDER.test(name));
  if (inner) return { name: inner, role: "other", relays: names.some((name) => RELAYS.has(name)) || undefined };
  const name = baseName(command);
  const agent = agentCalled(name);
  if (agent || otherAgents.includes(name)) return { name: agent?.id ?? name, role: "agent" };
  if (names.length > 0) return { name: `a shell under ${names[0]}`, role: "shell" };
  return {
    name,
    role: SHELL.test(name) ? "shell" : EDITOR.test(name) ? "editor" : "other",
    relays: RELAYS.has(name) || undefined,
  };
}

export function isInteractiveShell([program = "", ...args]: readonly string[]): boolean {
  return SHELL.test(baseName(program)) && args.every((word) => word.startsWith("-") && !/^-\w*c/.test(word));
}

function programName(given: readonly string[], otherAgents: readonly string[]): string {
  // A process that sets its title, as npm does, has all its words in the first argument.
  const argv = given.length === 1 && !given[0]?.startsWith("/") ? (given[0] ?? "").split(" ") : withWholePaths(given);
  const [executable = ""] = argv;
  const name = baseName(executable);
  const file = RUNNER.test(name) ? scriptOf(argv) : executable;
  const installed = agents.find(({ process }) => process.installPath?.test(file));
  // A project's own script with an agent's name is not the agent; an installed one lies in a bin folder.
  const base = baseName(file.includes("bin/") ? file.replace(/\.[cm]?js$/, "") : file).replace(/@[\w.]+$/, "");
  return (installed ?? agentCalled(base))?.id ?? (RECORDER.test(base) || otherAgents.includes(base) ? base : name);
}

/** ps joins arguments with spaces, so a path under "Application Support" arrives in pieces. */
function withWholePaths(argv: readonly string[]): readonly string[] {
  const start = argv.findIndex((word, at) => at <= 2 && /^\/.*\/[^/.]+$/.test(word) && !/\/s?bin\/[^/]+$/.test(word));
  const end = argv.findIndex(
    (word, at) => at > start && at <= start + 3 && /^[^/-].*\/(?:bin|node_modules|versions)\//.test(word),
  );
  if (start < 0 || end < 0 || argv.slice(start + 1, end).some((word) => /^[/-]/.test(word))) return argv;
  return withWholePaths([...argv.slice(0, start), argv.slice(start, end + 1).join(" "), ...argv.slice(end + 1)]);
}

function agentCalled(name: string): Agent | undefined {
  return agents.find(({ program, process }) => program === name || process.otherNames?.includes(name));
}

function scriptOf(argv: readonly string[]): string {
  const isValue = (at: number): boolean => /^(?:-r|--require|--import|--loader)$/.test(argv[at - 1] ?? "");
  const skips = /^-|^(?:exec|dlx|x|run)$|(?:^|\/)(?:npx|npx-cli\.js)$/;
  return argv.find((word, at) => at > 0 && !skips.test(word) && !isValue(at)) ?? "";
}

function baseName(file: string): string {
  // Nix moves a program to `.NAME-wrapped`, which the kernel cuts to 15 characters.
  return path
    .basename(file)
    .replace(/^-|\.exe$/g, "")
    .replace(/^\.+(.+?)-(?:un)?wr\w*(?:-wrapped_?)*$/, "$1");
}
