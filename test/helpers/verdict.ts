import { agentsWith } from "../../src/agents/index.js";
import { judgeDialog } from "../../src/panes/dialog/judge.js";
import { readPane } from "../../src/panes/reading/index.js";
import { verdictOn } from "../../src/panes/verdict.js";

const drivers = new Map(await Promise.all(agentsWith("screen").map(async ({ id, screen }) => [id, await screen()])));

const surroundings = { home: "/home/dev", configFile: "/home/dev/.config/watchmate/config.yaml" };

export function verdictOf(given) {
  const snapshot = { taken_ms: Date.parse("2026-12-25T06:00:00Z"), ...given };
  const read = readPane(snapshot, drivers);
  const { dialog } = read.reading;
  return verdictOn("%1", read, snapshot, dialog && judgeDialog(dialog, snapshot, surroundings));
}
