import { isPerson, requirePerson } from "../approvals/person.js";
import { paneContext } from "../channels/context.js";
import { forDisplay } from "../core/tool.js";
import { findItem } from "../inbox/items.js";
import { answerCommandsOf, shownItem } from "../inbox/summary.js";
import { inspectPane } from "../panes/inspect.js";
import { currentInbox } from "../supervisor/current-inbox.js";
import { duration, plural } from "../text/format.js";
import { mapStrings, redact } from "../text/redact.js";
import { denyDialog, denyItem, type ItemAnswer, replyToItem } from "../workflows/answer-item.js";
import type { Invocation } from "./invocation.js";

export async function listInbox({ context, host, print }: Invocation): Promise<void> {
  const { items, warning } = await currentInbox(paneContext(await context()));
  const data = mapStrings({ items: items.map(shownItem), warning }, redact);
  print({
    data,
    text: ({ style }) => {
      const lines = items.flatMap((item, at) => [
        `${style.bold(item.id)} ${style.dim(duration(Math.max(0, host.now() - Date.parse(item.openedAt))).padEnd(6))} ${forDisplay(data.items[at]?.summary)}`,
        style.dim(`         → ${forDisplay(answerCommandsOf(item).join(", or "))}`),
      ]);
      const lead = items.length > 0 ? `${plural(items.length, "thing")} to attend to:` : "Nothing waits for you.";
      return [lead, ...lines, ...(data.warning ? [`Warning: ${forDisplay(data.warning)}`] : [])].join("\n");
    },
  });
}

export async function deny(invocation: Invocation, target: string, message: string | undefined): Promise<void> {
  const context = paneContext(await invocation.context());
  const by = (await isPerson(context)) ? "owner" : "caller";
  const isItem = findItem(target, context) !== undefined || /^[0-9a-f]{8}$/.test(target);
  const result = isItem
    ? await denyItem(target, message || undefined, by, context)
    : await denyDialog(await inspectPane(target, context), message || undefined, by, context);
  report(result, result.outcome === "dismissed" ? "Dismissed." : "Denied.", invocation);
}

export async function reply(invocation: Invocation, id: string, answers: readonly string[]): Promise<void> {
  const context = paneContext(await invocation.context());
  await requirePerson("answer in the owner's name", `watchmate reply ${id} ANSWER`, context);
  report(await replyToItem(id, answers, context), "Answered.", invocation);
}

function report(result: ItemAnswer, done: string, { print }: Invocation): void {
  const data = mapStrings(result, redact);
  const isSure = result.outcome !== "unconfirmed";
  print({ data, text: () => forDisplay([isSure && done, data.note].filter(Boolean).join(" ")) });
  if (!isSure) process.exitCode = 1;
}
