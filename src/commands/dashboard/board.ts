import { capturePane } from "../../../tools/capture-pane.js";
import { listClarifications } from "../../../tools/list-clarifications.js";
import { scanPanes } from "../../../tools/scan-panes.js";
import type { Clarification } from "../../clarifications/request.js";
import type { Host } from "../../core/context.js";
import { forDisplay, runTool } from "../../core/tool.js";
import type { Verdict } from "../../panes/verdict.js";
import { describeError } from "../../text/errors.js";

/** A row of the dashboard. Its text is redacted and printable. */
export type Item = { id: string } & (
  | { verdict: Verdict; request?: undefined }
  | { request: Clarification; verdict?: undefined }
);

export interface Board {
  items: Item[];
  /** What could not be read this time. */
  problems: string[];
}

/** Agents and open questions, those that need attention first. A model is never asked, as this runs every second. */
export async function readBoard(host: Host, sessions: string | undefined): Promise<Board> {
  const [scan, listing] = await Promise.allSettled([
    runTool(scanPanes, { filter: sessions, llm: false }, host),
    runTool(listClarifications, {}, host),
  ]);
  const verdicts = scan.status === "fulfilled" ? scan.value.data.panes : [];
  const panes = verdicts
    .filter(({ own, state, waiting_for }) => !own && (state !== "not_agent" || waiting_for))
    .map((verdict): Item => ({ id: verdict.pane, verdict }));
  const { requests = [], problems = [] } = listing.status === "fulfilled" ? listing.value.data : {};
  const questions = requests.map((request): Item => ({ id: request.request_id, request }));
  const items = [...panes, ...questions].sort((a, b) => Number(needsAttention(b)) - Number(needsAttention(a)));
  const failures = [scan, listing].flatMap((result) =>
    result.status === "rejected" ? describeError(result.reason) : [],
  );
  return forDisplay({ items, problems: [...failures, ...problems] });
}

export function needsAttention({ verdict }: Item): boolean {
  return !verdict || (!verdict.resolves_itself && ["blocked", "error", "not_agent"].includes(verdict.state));
}

export function matches({ verdict, request }: Item, filter: string): boolean {
  const words = verdict
    ? [verdict.pane, verdict.location, verdict.agent, verdict.state, verdict.waiting_for]
    : ["question", request.agent_id, ...request.questions.map(({ text }) => text)];
  return words.join(" ").toLowerCase().includes(filter.toLowerCase());
}

/** A pane's screen, or why it cannot be shown. */
export function readScreen(pane: string, host: Host): Promise<string> {
  return runTool(capturePane, { pane }, host).then(({ data }) => forDisplay(data.text), describeError);
}
