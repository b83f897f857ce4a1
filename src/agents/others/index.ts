// The agents that are known only by their process. One that gains a parser or a log source moves to a folder of its own.
import type { Agent, ProcessMatch } from "../agent.js";

const CONTROL_FILES: Record<string, string[]> = {
  aider: [".aider.conf.yml", ".aiderignore"],
  amp: [".amp/**"],
  auggie: [".augment/**"],
  crush: ["crush.json", ".crush.json"],
  "cursor-agent": [".cursor/**", ".cursorignore"],
  droid: [".factory/**"],
  goose: [".goose/**"],
  kimi: [".kimi/**"],
  "kiro-cli": [".kiro/settings/**", ".kiro/agents/**", ".kiro/hooks/**"],
  openhands: [".openhands/**"],
  vibe: [".vibe/**"],
};

const known = (id: string, title: string, process: ProcessMatch = {}): Agent => ({
  id,
  title,
  program: id,
  process,
  controlFiles: CONTROL_FILES[id] ?? [],
});

export const others: readonly Agent[] = [
  known("agy", "Antigravity CLI"),
  known("aider", "Aider"),
  known("amp", "Amp", { installPath: /@sourcegraph\/amp(?:$|[@/])/ }),
  known("auggie", "Auggie"),
  known("cn", "Continue", { installPath: /@continuedev\/cli(?:$|[@/])/ }),
  known("crush", "Crush"),
  known("cursor-agent", "Cursor", { installPath: /\/cursor-agent\/versions\// }),
  known("droid", "Droid"),
  known("goose", "Goose"),
  known("kimi-code", "Kimi Code", { installPath: /@moonshot-ai\/kimi-code(?:$|[@/])/ }),
  known("kimi", "Kimi CLI"),
  known("kiro-cli", "Kiro CLI"),
  known("omp", "oh-my-pi", { installPath: /@oh-my-pi\/pi-coding-agent(?:$|[@/])/ }),
  known("openhands", "OpenHands"),
  known("q", "Amazon Q", { otherNames: ["qchat"], arguments: /^(?:chat\b| $)/ }),
  known("vibe", "Mistral Vibe"),
];
