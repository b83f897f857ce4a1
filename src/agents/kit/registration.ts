import type { Registration } from "../agent.js";

/** The usual form of a server's entry. */
export const commandAndArgs: Registration["launchFields"] = ([command, ...args]) => ({ command, args });
