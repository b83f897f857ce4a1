import type { Multiplexer } from "../multiplexer.js";
import { capture } from "./capture.js";
import { lastTypedMs } from "./clients.js";
import { list } from "./list.js";
import { awaitActivity } from "./quiet.js";
import { send } from "./send.js";

/** tmux 3.2 and later. */
export const tmux: Multiplexer = {
  name: "tmux",
  list: (context, processes) => list(tmux, context, processes),
  capture,
  send,
  lastTypedMs,
  awaitActivity,
};
