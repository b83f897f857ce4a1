import type { Multiplexer } from "./multiplexer.js";
import { tmux } from "./tmux/index.js";

export const multiplexers: readonly Multiplexer[] = [tmux];
