import { shortId } from "../channels/request.js";

/** The same for a command in a log and on a screen, where it may be wrapped. */
export function commandKey(command: string): string {
  return shortId(command.replace(/\s+/g, ""));
}
