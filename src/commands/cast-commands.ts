import type { Command } from "commander";

/** What a person can do with casts beyond calling a tool. */
export function addCastCommands(_program: Command): void {}
