import * as z from "zod";

export const paneTarget = z.string().min(1).max(500).describe("Pane id (%3) or session[:window[.pane]]");

export const sessionFilter = z.string().max(500).optional().describe("Regex on session names");

export const llmFallback = z.boolean().optional().describe("Let a model judge screens that no parser knows");
