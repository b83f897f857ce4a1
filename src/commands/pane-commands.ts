import type { Command } from "commander";

/** What a person can do with panes beyond calling a tool. */
export function addPaneCommands(_program: Command): void {}
