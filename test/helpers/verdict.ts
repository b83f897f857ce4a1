import { agentsWith } from "../../src/agents/index.js";
import { evaluate, programOf } from "../../src/panes/verdict.js";

const drivers = new Map(await Promise.all(agentsWith("screen").map(async ({ id, screen }) => [id, await screen()])));

export const verdictOf = (snapshot) => evaluate("%1", snapshot, drivers.get(programOf(snapshot).name)).verdict;
