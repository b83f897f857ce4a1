import type { Agent } from "../src/agents/agent.js";
import { agents } from "../src/agents/index.js";

const CAPABILITIES: [string, keyof Agent][] = [
  ["Screen", "screen"],
  ["Session log", "logs"],
  ["`setup`", "registration"],
  ["`start_agent`", "launch"],
  ["Recordings", "recording"],
  ["Model backend", "backend"],
];

const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

/** The text of docs/agents.md, with the part between its two comments written from the list of agents. */
export function withAgentTable(page: string): string {
  const headings = ["Agent", "Name", "Tested version", ...CAPABILITIES.map(([heading]) => heading)];
  const rows = agents.flatMap((agent) => {
    const { title, id, testedVersion } = agent;
    const cells = CAPABILITIES.map(([, part]) => (agent[part] ? "yes" : "no"));
    return testedVersion ? row([title, `\`${id}\``, testedVersion, ...cells]) : [];
  });
  const others = agents.filter(({ testedVersion }) => !testedVersion).map(({ title }) => title);
  const written = [
    row(headings),
    `|${"---|".repeat(headings.length)}`,
    ...rows,
    "",
    `These are known by their process alone, and read by the [general reader](panes.md#how-a-pane-is-read): ${others.join(", ")}.`,
  ];
  return page.replace(/(?<=-->\n).*(?=<!--)/s, () => `\n${written.join("\n")}\n\n`);
}
