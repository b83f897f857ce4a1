import { capturePane } from "../../../tools/capture-pane.js";
import { listClarifications } from "../../../tools/list-clarifications.js";
import { paneContext } from "../../channels/context.js";
import type { Clarification } from "../../clarifications/request.js";
import { createContext, type Host } from "../../core/context.js";
import { forDisplay, runTool, safeError } from "../../core/tool.js";
import type { InboxItem } from "../../inbox/items.js";
import { summaryOf } from "../../inbox/summary.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import type { Verdict } from "../../panes/verdict.js";
import { currentInbox } from "../../supervisor/current-inbox.js";
import { describeError } from "../../text/errors.js";
import { mapStrings, redact } from "../../text/redact.js";

/** A row of the dashboard. Its text is redacted and printable. */
export type DashboardRow = { id: string /** What of it waits in the inbox. */; waiting?: InboxItem | undefined } & (
  | { verdict: Verdict; request?: undefined }
  | { request: Clarification; verdict?: undefined }
  | { waiting: InboxItem; verdict?: undefined; request?: undefined }
);

export interface DashboardBoard {
  items: DashboardRow[];
  /** What could not be read this time. */
  problems: string[];
}

/** The agents and the inbox, what waits first. A model is never asked, as this runs every second. */
export async function readBoard(host: Host, sessions: string | undefined): Promise<DashboardBoard> {
  const [inbox, listing] = await Promise.allSettled([
    createContext(host).then((context) => currentInbox(paneContext(context), sessions)),
    runTool(listClarifications, {}, host),
  ]);
  const { items: waiting = [], inspections = [], warning } = inbox.status === "fulfilled" ? inbox.value : {};
  const panes = inspections
    .filter(({ verdict: { own, state, waiting_for } }) => !own && (state !== "not_agent" || waiting_for))
    .map(
      ({ pane, verdict }): DashboardRow => ({
        id: pane.id,
        verdict: mapStrings(verdict, redact),
        waiting: waiting.find(({ from, kept }) => !kept && from?.key === paneKey(pane)),
      }),
    );
  const { requests = [], problems = [] } = listing.status === "fulfilled" ? listing.value.data : {};
  const others = waiting
    .filter(({ kept }) => kept)
    .map((item): DashboardRow => {
      const request = requests.find(({ request_id }) => request_id === item.clarification?.requestId);
      return request ? { id: item.id, request, waiting: item } : { id: item.id, waiting: item };
    });
  const items = [...panes, ...others].sort((a, b) => Number(needsAttention(b)) - Number(needsAttention(a)));
  const failures = [inbox, listing].flatMap((result) =>
    result.status === "rejected" ? describeError(safeError(result.reason)) : [],
  );
  return forDisplay({ items, problems: [...failures, ...(warning ? [redact(warning)] : []), ...problems] });
}

/** Another program's prompt is not in the inbox, but is listed only while it waits. */
export function needsAttention({ waiting, verdict }: DashboardRow): boolean {
  return waiting !== undefined || verdict?.state === "not_agent";
}

export function matches({ verdict, request, waiting }: DashboardRow, filter: string): boolean {
  const words = verdict
    ? [verdict.pane, verdict.location, verdict.agent, verdict.state, verdict.waiting_for]
    : request
      ? ["question", request.agent_id, ...request.questions.map(({ text }) => text)]
      : [summaryOf(waiting)];
  return words.join(" ").toLowerCase().includes(filter.toLowerCase());
}

/** A pane's screen, or why it cannot be shown. */
export function readScreen(pane: string, host: Host): Promise<string> {
  return runTool(capturePane, { pane }, host).then(({ data }) => forDisplay(data.text), describeError);
}
