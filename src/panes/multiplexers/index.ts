import type { Multiplexer } from "./multiplexer.js";
import { tmux } from "./tmux/index.js";
import { zellij } from "./zellij/index.js";

export const multiplexers: readonly Multiplexer[] = [tmux, zellij];
