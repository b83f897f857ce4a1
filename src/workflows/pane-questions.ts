import { paneContext, unlessPanesAreOutOfReach } from "../channels/context.js";
import { sessionIn } from "../channels/pane-session.js";
import { listRequests } from "../clarifications/list.js";
import type { Clarification } from "../clarifications/request.js";
import type { Context } from "../core/context.js";
import type { View } from "../core/tool.js";
import { type Inspection, inspectPanes } from "../panes/inspect.js";
import { describeError, WatchmateError } from "../text/errors.js";
import { clip, oneLine } from "../text/format.js";
import { redactedLine } from "../text/redact.js";

/** A pending request in brief, as the pane tools show it. */
export interface OpenQuestion {
  request_id: string;
  agent_id: string;
  /** Absent when the asker's pane is not known. */
  pane: string | undefined;
  text: string;
}

/** The open requests, each with its pane among those given. A refused folder must not spoil a look at the panes. */
export async function openQuestions(
  inspections: readonly Inspection[],
  context: Context,
): Promise<{ questions: OpenQuestion[]; warning?: string }> {
  try {
    const { requests } = await listRequests(context, "pending");
    const paneOf = await paneFinder(requests, inspections, context);
    return { questions: requests.map((request) => briefOf(request, paneOf(request))) };
  } catch (error) {
    if (error instanceof WatchmateError) return { questions: [], warning: describeError(error) };
    throw error;
  }
}

export function briefOf({ request_id, agent_id, questions }: Clarification, pane: string | undefined): OpenQuestion {
  return { request_id, agent_id, pane, text: redactedLine(questions.map(({ text }) => text).join(" "), 200) };
}

/** The asker's pane, if it sits there idle and so will not come back for its answer. */
export async function idlePaneOf(request: Clarification, context: Context): Promise<string | undefined> {
  if (!request.pane && !request.session) return undefined;
  const inspections = await unlessPanesAreOutOfReach(inspectPanes(undefined, paneContext(context)));
  const idle = inspections?.filter(({ verdict }) => verdict.state === "idle" && !verdict.own) ?? [];
  const pane = (await paneFinder([request], idle, context))(request);
  return idle.find((seen) => seen.pane.id === pane)?.pane.id;
}

/** Behind a shared daemon an asker knows its session but not its pane, so the panes' sessions are looked up. */
async function paneFinder(
  requests: readonly Clarification[],
  inspections: readonly Inspection[],
  context: Context,
): Promise<(request: Clarification) => string | undefined> {
  const bySession = new Map<string | undefined, string>();
  if (requests.some(({ pane, session }) => session && !pane)) {
    for (const seen of inspections.filter(({ program }) => program.role === "agent")) {
      const session = await sessionIn(seen, context);
      if (session) bySession.set(session.id, seen.pane.id);
    }
  }
  return ({ pane, session }) => pane ?? bySession.get(session);
}

export function questionLine({ request_id, agent_id, pane, text }: OpenQuestion, { suggest }: View): string {
  return `Open question from ${clip(oneLine(agent_id), 60)}${pane ? ` in ${clip(oneLine(pane), 60)}` : ""}: ${JSON.stringify(text)} (${request_id}; in full: ${suggest("list_clarifications")})`;
}
