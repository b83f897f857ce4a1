import { isExcludedName } from "../core/config/exclusions.js";
import type { Context } from "../core/context.js";
import { filterPanes } from "../panes/find.js";
import type { Inspection } from "../panes/inspect.js";
import type { InboxItem } from "./items.js";

/** Without the items of excluded sessions, and of those that the filter leaves out. `watched` are the panes that it lets in. */
export function itemsInScope(
  items: readonly InboxItem[],
  watched: readonly Inspection[],
  filter: string | undefined,
  context: Pick<Context, "config">,
): InboxItem[] {
  const named = items.map((item) => ({ item, sessions: item.from?.names ?? [] }));
  const fitting = new Set(filterPanes(named, filter).map(({ item }) => item));
  return items.filter((item) => {
    if (item.from) return fitting.has(item) && !item.from.names.some((name) => isExcludedName(name, context));
    const asker = item.clarification?.pane;
    return !filter || !asker || watched.some(({ pane }) => pane.id === asker);
  });
}
