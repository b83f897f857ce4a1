// Other agents, and watchmate itself: the ways in which an agent could approve its own work.

import { agents } from "../../agents/index.js";
import { CONTROLS, DESTROYS, OTHER, READS, SPEAKS_FOR_PERSON } from "../finding.js";
import { OWNER_COMMANDS } from "../own-commands.js";
import { parseOptions } from "./options.js";
import type { Family } from "./program.js";
import { table } from "./table.js";

const WIDENS =
  /bypass|yolo|danger|full-access|^--(?:full-auto|allow-all|allowed-?tools|auto-approve|yes-always)|^(?:approval_policy=)?never$/i;
const agentVerbs = table([
  // One agent shares its name with a tool for migrations.
  [DESTROYS, "...down|down-to|reset"],
  [OTHER, "* list|get|ls"],
  [CONTROLS, "mcp|config|plugin|plugins|extensions|hooks|skills *, login|logout|auth"],
]);

export const agentPrograms: Family = {
  [agents.map(({ program }) => program).join(" ")]: (call) =>
    call.args.some((arg) => arg === "-y" || (!arg.includes(" ") && WIDENS.test(arg))) ? [CONTROLS] : agentVerbs(call),
  watchmate: table(
    [
      [SPEAKS_FOR_PERSON, `${[...OWNER_COMMANDS].join("|")}, --config|--state-dir`],
      [READS, "activity|explain|doctor|checkpoints, policy test"],
    ],
    "--config --state-dir --tmux-socket --clarifications-dir",
  ),
  // These give a command a terminal, by which it takes its caller for a person.
  "script expect": ({ name, args }) => {
    const { operands, values } = parseOptions(
      args,
      "-c --command",
      !args.some((arg) => /^-\w*c$|^--command/.test(arg)),
    );
    const run = operands.slice(1);
    const inside = [...values("-c --command").map((script) => ({ script })), ...(run.length > 0 ? [{ run }] : [])];
    return [
      args.some((arg) => arg.includes("watchmate")) ? SPEAKS_FOR_PERSON : OTHER,
      ...(name === "script" ? inside : []),
    ];
  },
};
