// Keeps an agent's items in the inbox the same as what its record says is waiting.
import { type ApprovalRequest, actionKeyOf, grantKeyOf } from "../channels/request.js";
import type { Context } from "../core/context.js";
import {
  changeItem,
  closeItem,
  type InboxContext,
  type InboxItem,
  openItem,
  type RequestDetails,
} from "../inbox/items.js";
import { summaryOf } from "../inbox/summary.js";
import { paneFieldsOf } from "../panes/audit-fields.js";
import { assess } from "../policy/assess.js";
import { lastAnswers } from "../store/answers.js";
import { appendAudit, callerFieldsOf } from "../store/audit.js";
import { noteOwnerAnswer } from "../store/presence.js";
import { cannotWrite } from "../text/errors.js";
import { clip } from "../text/format.js";
import { mapStrings, masksShellSyntax, redact } from "../text/redact.js";
import type { AgentRecord, Waiting } from "./model.js";
import type { Observation } from "./sight.js";

const MAX_TEXT_CHARS = 100_000;

/** `items` are the agent's own. `look` is absent for an agent that has gone. */
export async function post(
  record: AgentRecord,
  look: Observation | undefined,
  items: readonly InboxItem[],
  context: Context & InboxContext,
): Promise<void> {
  const { waiting, agent } = record;
  for (const item of items.filter(({ id, kept }) => !kept && id !== waiting?.id)) {
    const last = lastAnswers.read(agent.key, context);
    const by = last?.requestId === item.id ? last.by : "elsewhere";
    const closed = await closeItem(item.id, by, context, ({ kept }) => !kept);
    // A dialog that nobody of ours has answered, and that another does not replace, was answered at the keyboard.
    const movedOn = look && look.sight.state !== "blocked" && look.sight.state !== "unknown";
    if (closed?.request && by === "elsewhere" && movedOn) await noteOwnerAnswer(context);
  }
  if (!waiting || (look?.sight.state === "unknown" && waiting.kind !== "stalled")) return;
  const open = items.find(({ id }) => id === waiting.id);
  const why = waiting.why && redact(waiting.why);
  if (open && !open.kept && open.why !== why) await changeItem(open.id, context, (item) => ({ ...item, why }));
  if (open) return;
  const item = await openItem(itemFor(waiting, record, look), look?.sight.takenMs ?? context.now(), context);
  if (item && !item.quiet && !context.readOnly) await logNotice(item, look, context);
}

export function itemFor(waiting: Waiting, { agent }: Pick<AgentRecord, "agent">, look: Observation | undefined) {
  const { verdict } = look?.seen ?? {};
  const { request, turnEnd } = look ?? {};
  const texts = {
    subject: request?.subject ?? verdict?.error ?? turnEnd?.reply ?? verdict?.waiting_for ?? "",
    why: waiting.why,
    todos: turnEnd?.openTodos.length ? turnEnd.openTodos : undefined,
    request: request && detailsOf(request, waiting.kind === "set_aside", look),
  };
  const safe = mapStrings(texts, (text) => clip(redact(text), MAX_TEXT_CHARS));
  return { ...waiting, ...safe, from: agent, kept: waiting.kind === "exited" || undefined };
}

function detailsOf(request: ApprovalRequest, isSetAside: boolean, look: Observation | undefined): RequestDetails {
  const { kind, action, place, certainty } = request;
  const { level, reason } = look?.seen.judgement?.assessment ?? assess(action, place);
  const { detail, options = [] } = look?.seen.verdict.dialog ?? {};
  return {
    kind,
    detail,
    risk: level,
    riskReason: reason,
    whole: certainty !== "partial" && !(action.kind === "command" && masksShellSyntax(request.subject)),
    actionKey: isSetAside ? grantKeyOf(request) : actionKeyOf(request),
    options: kind === "question" ? options.filter(({ raw }) => raw).map(({ label }) => label) : undefined,
  };
}

/** The history keeps what was left to the owner after its item has gone. A full disk must not keep back the item. */
async function logNotice(item: InboxItem, look: Observation | undefined, context: Context): Promise<void> {
  const { id, kind, from, subject, why } = item;
  const { pane = "", key, location, agent, session, cwd } = from ?? {};
  const where = look ? paneFieldsOf(look.seen) : { pane, pane_key: key, location, agent, session, cwd };
  const entry = { ...callerFieldsOf(context), ...where, id, request: { subject }, sent: [], why };
  await appendAudit(
    { ...entry, version: 2, by: "supervisor", outcome: "noticed", code: kind, reason: summaryOf(item) },
    context,
  ).catch((error: unknown) => (cannotWrite(error) ? undefined : Promise.reject(error)));
}
