import { type CallStep, didNotRun } from "../model.js";

const MAX_TODOS = 20;

export interface TodoItem {
  text: string;
  status: "open" | "active" | "done";
}

/** The session's own todo list as it stands. Of a long one, what is done goes first. */
export function todosIn(calls: readonly CallStep[]): TodoItem[] {
  const items = new Map<string, TodoItem>();
  for (const call of calls) {
    if (!call.todos || call.mark === "rewound" || didNotRun(call)) continue;
    // A subagent's list is its own, but it may tick off an item that its parent gave it.
    if (call.sidechain && (call.todos.whole || !call.todos.items.every(({ id = "" }) => items.has(id)))) continue;
    if (call.todos.whole) items.clear();
    for (const [at, { id = `${at}`, text, status }] of call.todos.items.entries()) {
      const known = items.get(id);
      const words = text || known?.text;
      if (status === "dropped") items.delete(id);
      else if (words) items.set(id, { text: words, status: status ?? known?.status ?? "open" });
    }
  }
  let excess = items.size - MAX_TODOS;
  return [...items.values()].filter(({ status }) => status !== "done" || excess-- <= 0).slice(0, MAX_TODOS);
}
