import * as z from "zod";
import { chooseByPane } from "../channels/pane-session.js";
import type { Context } from "../core/context.js";
import { chooseSession } from "../sessions/discovery/choose.js";
import { type Chosen, describeChoice } from "../sessions/discovery/chosen.js";
import type { Session } from "../sessions/model.js";
import { WatchmateError } from "../text/errors.js";

export const sessionArgument = z
  .string()
  .min(1)
  .max(4096)
  .optional()
  .describe("Id, id prefix or log path; default your own");
export const paneArgument = z.string().min(1).max(200).optional().describe("Use this pane's session");
export const timeArgument = z.string().max(100).optional();
export const linesArgument = z
  .union([z.string().max(40), z.int()])
  .optional()
  .describe('Such as "120-180"');
export const topicArgument = z.string().trim().min(1).max(200);

export async function targetSession(
  args: { session?: string | undefined; pane?: string | undefined },
  context: Context,
  toolName: string,
): Promise<{ session: Session; chosen: Chosen }> {
  if (args.session && args.pane)
    throw new WatchmateError("usage", "session and pane both name a session.", "Give one of them.");
  const choice = args.pane
    ? await chooseByPane(args.pane, context)
    : await chooseSession(args.session, context, toolName);
  return { session: choice.session, chosen: describeChoice(choice) };
}
