import { agentsWith } from "../../src/agents/index.js";
import { judgeDialog } from "../../src/panes/dialog/judge.js";
import { programOf, readScreen, verdictOn } from "../../src/panes/verdict.js";

const drivers = new Map(await Promise.all(agentsWith("screen").map(async ({ id, screen }) => [id, await screen()])));

const surroundings = { home: "/home/dev", configFile: "/home/dev/.config/watchmate/config.yaml" };

export function verdictOf(snapshot) {
  const program = programOf(snapshot);
  const reading = readScreen(snapshot, program, drivers.get(program.name));
  return verdictOn("%1", program, reading, reading.dialog && judgeDialog(reading.dialog, snapshot, surroundings));
}
