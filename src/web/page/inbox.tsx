import { useRef, useState } from "preact/hooks";
import type { BoardItem, PageBoard } from "../board.js";
import { useHidden } from "./hooks.js";
import { ItemCard } from "./item.js";
import { Empty, Note } from "./parts.js";
import { count } from "./words.js";

const keyOf = ({ id, content_id, opened_at }: BoardItem): string => `${id} ${content_id} ${opened_at}`;

/** An item that has gone keeps its place, and a new one comes last, so that no button moves under a finger. */
export function Inbox({ board, isLive, wanted }: { board: PageBoard; isLive: boolean; wanted: string | undefined }) {
  const cards = useRef(new Map<string, BoardItem>()).current;
  const [, setClearedMs] = useState(0);
  // Whoever comes back to the page starts with what waits now.
  const leftAt = useRef<PageBoard | undefined>(undefined);
  if (useHidden()) leftAt.current = board;
  else if (leftAt.current && leftAt.current !== board) {
    leftAt.current = undefined;
    cards.clear();
  }
  for (const item of board.items) cards.set(keyOf(item), item);
  const open = new Set(board.warning ? cards.keys() : board.items.map(keyOf));
  const settled = [...cards.keys()].filter((key) => !open.has(key));
  const clear = () => {
    for (const key of settled) cards.delete(key);
    setClearedMs(Date.now());
    if (wanted) location.replace("#inbox");
  };
  return (
    <>
      <div class="heading">
        <h2>{open.size > 0 ? `${count(open.size, "thing")} for you` : "Inbox"}</h2>
        {settled.length > 0 && (
          <button type="button" class="quiet" onClick={clear}>
            Clear {settled.length} settled
          </button>
        )}
      </div>
      {wanted && isLive && ![...cards.values()].some(({ id }) => id === wanted) && (
        <Note tone="info">The item of that notice no longer waits: it has changed, or was answered elsewhere.</Note>
      )}
      {[...cards].map(([key, item]) => (
        <ItemCard
          key={key}
          item={item}
          home={board.home}
          isGone={!open.has(key)}
          isLive={isLive}
          isWanted={item.id === wanted && open.has(key)}
        />
      ))}
      {open.size === 0 && isLive && (
        <Empty title="Nothing waits for you">A request or a question shows here as soon as an agent has one.</Empty>
      )}
      {!board.supervised && (
        <Note tone="plain">
          No supervisor is running. Start `watchmate supervise` to have routine requests approved and to get notices.
        </Note>
      )}
    </>
  );
}
