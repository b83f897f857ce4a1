import { z } from "zod";

/** The keys of the config file that concern panes. */
export const paneSettings = {
  tmux_socket: z.string().min(1).optional(),
};
