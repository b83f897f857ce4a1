// The one inbox: all that waits for the owner. Its text is redacted before it is stored.
import type { DialogKind } from "../agents/kit/screen-reading.js";
import type { LiveAgent } from "../channels/request.js";
import type { Assessment } from "../policy/action.js";
import type { Actor } from "../store/answers.js";
import { Records, type StoreContext } from "../store/records.js";
import { pruneFolder } from "../system/files.js";

export type ItemKind =
  /** A dialog that is open. */
  | "dialog"
  /** The same, for a command that keeps failing. */
  | "loop"
  /** An approval that was denied for now, so that the agent could go on. */
  | "set_aside"
  /** A request for clarification. */
  | "question"
  /** A turn that ended with a question, at a denial, with open todos, or with its work done. */
  | "asked"
  | "denied"
  | "unfinished"
  | "finished"
  | "limit"
  | "error"
  | "stalled"
  | "exited"
  /** The supervisor itself cannot work. */
  | "fault";

export interface InboxItem {
  id: string;
  kind: ItemKind;
  openedAt: string;
  from?: LiveAgent | undefined;
  /** The command, the files, the question, the reply or the error. */
  subject: string;
  /** Why nobody else has dealt with it. It completes "it ...". */
  why?: string | undefined;
  /** When a limit ends, or when a stalled agent last got on. */
  atMs?: number | undefined;
  todos?: string[] | undefined;
  request?: RequestDetails | undefined;
  clarification?: { requestId: string; asker: string; pane?: string | undefined } | undefined;
  /** It is news for a supervising agent, and does not wait for the owner. */
  quiet?: boolean | undefined;
  /** It stays when its agent goes on to other things. */
  kept?: boolean | undefined;
  /** How often this action has been set aside. */
  timesSetAside?: number | undefined;
  /** The owner's yes to what was set aside, until the agent has used it. */
  grant?: { atMs: number; told: boolean } | undefined;
  /** The owner has seen it, though what it tells of still holds. */
  dismissed?: boolean | undefined;
  /** By the name of each way to notify. */
  notices?: Record<string, Notice> | undefined;
  closed?: { at: string; by: Closer } | undefined;
}

export interface RequestDetails {
  kind: DialogKind;
  /** The diff, the plan or a tool's arguments. */
  detail?: string | undefined;
  risk: Assessment["level"];
  riskReason: string;
  /** All of it could be read. */
  whole: boolean;
  actionKey: string;
  /** The labels of a question's options. */
  options?: string[] | undefined;
}

export type Notice = { deliveredAt: string } | { tries: number; nextTryMs: number; failure?: string };

/** `elsewhere` is an answer at the agent's own keyboard, or a situation that has passed. */
export type Closer = Actor | "elsewhere";

export type InboxContext = StoreContext & { now: () => number };

const KEPT_CLOSED = { maxFiles: 500, maxBytes: 20_000_000 };
const ID = /^[0-9a-f]{8}$/;

export const openItems = new Records<InboxItem>("inbox", 1);
const closedItems = new Records<InboxItem>("inbox-closed", 1);

export function waitsForOwner({ quiet, grant, dismissed }: InboxItem): boolean {
  return !quiet && !grant && !dismissed;
}

/** Oldest first. */
export function readItems(context: Omit<StoreContext, "signal">): InboxItem[] {
  return [...openItems.readAll(context).values()].sort((a, b) => a.openedAt.localeCompare(b.openedAt));
}

/** An open item, or else one that has closed lately. */
export function findItem(id: string, context: Omit<StoreContext, "signal">): InboxItem | undefined {
  return ID.test(id) ? (openItems.read(id, context) ?? closedItems.read(id, context)) : undefined;
}

/** Gives the item if this call opened it. A look that began before the item was closed does not open it again. */
export async function openItem(
  draft: Omit<InboxItem, "openedAt">,
  seenMs: number,
  context: InboxContext,
): Promise<InboxItem | undefined> {
  const closedMs = Date.parse(closedItems.read(draft.id, context)?.closed?.at ?? "");
  if (closedMs >= seenMs && closedMs <= context.now()) return undefined;
  const item = { ...draft, openedAt: new Date(context.now()).toISOString() };
  return (await openItems.update(draft.id, context, (before) => before ?? item)) === item ? item : undefined;
}

/** Does nothing to an item that has closed meanwhile. */
export function changeItem(
  id: string,
  context: InboxContext,
  change: (item: InboxItem) => InboxItem,
): Promise<InboxItem | undefined> {
  return openItems.update(id, context, (before) => before && change(before));
}

/** Gives the item if this call closed it. */
export async function closeItem(
  id: string,
  by: Closer,
  context: InboxContext,
  onlyIf: (item: InboxItem) => boolean = () => true,
): Promise<InboxItem | undefined> {
  if (!openItems.read(id, context)) return undefined;
  let item: InboxItem | undefined;
  await openItems.update(id, context, (before) => {
    item = before && onlyIf(before) ? before : undefined;
    return item ? undefined : before;
  });
  if (!item) return undefined;
  const closed = { ...item, closed: { at: new Date(context.now()).toISOString(), by } };
  await closedItems.update(id, context, () => closed);
  if (!context.readOnly) await pruneFolder(closedItems.folder(context), KEPT_CLOSED);
  return closed;
}
