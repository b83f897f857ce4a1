// A list of choices, told by its layout: rows in one column, of which one is selected.
import { isConsent, offersApproval, startsLikeRefusal } from "../labels.js";
import { isDialogLegend } from "../legend.js";
import type { ParsedDialog, ParsedOption } from "../screen-reading.js";
import { isEdge, isText, type Line, oddOneOut, styleOf } from "./lines.js";

export interface Choices {
  options: ParsedOption[];
  choice: ParsedDialog["choice"];
  /** The first line, and the one after the last. */
  start: number;
  end: number;
  /** The selected option is painted differently, as it is not in a quotation. */
  highlighted: boolean;
  byLetter?: boolean;
}

interface ListEntry {
  index: number;
  line: Line;
  pointed: boolean;
  number: number | undefined;
  /** A radio button or a tick box. */
  mark: string | undefined;
  /** The column after the pointer. */
  column: number;
  label: string;
}

const ITEM =
  /^((?:([^\p{L}\p{N}\s[("'`/@#○◯☐☑☒◻◼+-])(?: +|(?=[●◉])))?)(?:[[(]?(\d{1,2})[.)\]:] +)?(?:([○◯●◉☐☑☒◻◼]|[[(][ x*•●✓✔][\])]) +)?(\S.*)$/u;
const ARROW = /^[❯>›»→➜➤➢▸▶►▷❱]/;
const HOTKEY = /^[[(](\w)[\])] +| +[[(](\w)[\])]$/;
const ENDS_IN_KEY = / \((?:\w|(?:shift\+|ctrl\+)?(?:tab|esc|enter|\w))(?: or \w+)?\)$/i;
const INVITES = /^(?:please )?(?:select|choose|pick)\b/i;
/** The most lines that a label and its description take. */
const MAX_GAP = 12;

/** The lowest list that looks like a dialog's. */
export function findList(lines: readonly Line[]): Choices | undefined {
  const items = lines.map(itemOf);
  for (const item of items.toReversed()) {
    const group = item && (item.number === undefined ? alignedWith(item, items) : numberedWith(item, items));
    const choices = group && group.length > 1 ? choicesOf(group, lines) : undefined;
    if (choices) return choices;
  }
  return undefined;
}

function itemOf(line: Line, index: number): ListEntry | undefined {
  const [, lead = "", pointer, number, mark, label] = (isText(line) && ITEM.exec(line.text)) || [];
  if (label === undefined) return undefined;
  const pointed = pointer !== undefined && !"↑↓".includes(pointer);
  return {
    index,
    line,
    pointed,
    number: number ? Number(number) : undefined,
    mark,
    column: line.column + lead.length,
    label,
  };
}

function numberedWith(last: ListEntry, items: readonly (ListEntry | undefined)[]): ListEntry[] {
  const group = [last];
  for (let first = last, at = last.index - 1; at >= 0 && first.index - at <= MAX_GAP; at--) {
    const item = items[at];
    if (item?.number !== (first.number ?? 0) - 1 || Math.abs(item.column - first.column) > 1) continue;
    first = item;
    group.unshift(item);
  }
  return group;
}

/** The rows around a pointer, or a hotkey, whose text starts in the same column. Deeper rows are descriptions. */
function alignedWith(anchor: ListEntry, items: readonly (ListEntry | undefined)[]): ListEntry[] | undefined {
  if (!anchor.pointed && !anchor.mark && !HOTKEY.test(anchor.label)) return undefined;
  const textColumn = (item: ListEntry): number => item.line.column + item.line.text.length - item.label.length;
  const reach = (step: number): ListEntry[] => {
    const found: ListEntry[] = [];
    for (let at = anchor.index + step, item = items[at]; item; at += step, item = items[at]) {
      if (textColumn(item) === textColumn(anchor) && !item.label.endsWith("?")) found.push(item);
      else if (textColumn(item) === textColumn(anchor) && step > 0) found.push(item);
      else if (item.line.column <= textColumn(anchor)) break;
    }
    return found;
  };
  const group = [...reach(-1).reverse(), anchor, ...reach(1)];
  // In a narrow pane a prompt or a label wraps. Where the anchor has a capital, a bare row without one continues another.
  const continues = ({ pointed, mark, label }: ListEntry): boolean => !pointed && !mark && /^\p{Ll}/u.test(label);
  return /^\p{Lu}/u.test(anchor.label) ? group.filter((item) => !continues(item)) : group;
}

function choicesOf(group: readonly ListEntry[], lines: readonly Line[]): Choices | undefined {
  const [start, last] = [group[0]?.index ?? 0, group.at(-1)?.index ?? 0];
  const pointed = group.flatMap((item, at) => (item.pointed ? [at] : []));
  if (pointed.length > 1) return undefined;
  const looks = group.map(({ line, label }) => JSON.stringify(styleOf(line, line.text.length - label.length)));
  const [pointer = oddOneOut(looks)] = pointed;
  const options = group.map((item, at): ParsedOption => {
    const [label = "", description] = item.label.split(/ {2,}/);
    return { label: label.replace(HOTKEY, ""), description, number: item.number, selected: at === pointer };
  });

  const above = lines.slice(0, start).filter(({ shape }) => shape !== "blank");
  const legend = [...above.slice(-2), ...lines.slice(last + 1, last + 9)].some(({ text }) => isDialogLegend(text));
  const asks = above.slice(-3).some(({ text }) => text.endsWith("?") || INVITES.test(text));
  const keyed = group.filter(({ label }) => ENDS_IN_KEY.test(label)).length > 1;
  const labels = options.map(({ label }) => label);
  const approves = offersApproval(labels) && (isConsent(labels[0] ?? "") || startsLikeRefusal(labels[0] ?? ""));
  const marked = group.every((item) => item.mark !== undefined || item.pointed) && group.some(({ mark }) => mark);
  const numbered = group[0]?.number !== undefined;
  const arrowed = ARROW.test(group[pointer]?.line.text ?? "");
  // A draft of several lines opens its box, while a dialog's list has a question above it.
  const opensFrame = isEdge(lines[start - 1]) && group[0]?.pointed === true;

  const highlighted = pointer >= 0 && looks.every((look, at) => at === pointer || look !== looks[pointer]);
  const asksRightAbove = above.at(-1)?.text.endsWith("?") === true;

  const convincing =
    pointer < 0
      ? approves && (legend || asks || !numbered)
      : approves ||
        (keyed && asks && arrowed) ||
        (marked && (legend || asks || (arrowed && group[0]?.line.boxed))) ||
        (!opensFrame && legend && (numbered || arrowed)) ||
        (!opensFrame && asksRightAbove && arrowed && highlighted) ||
        (!opensFrame && numbered && pointed.length > 0 && (asks || group[0]?.line.boxed === true));
  if (!convincing && !(numbered && lines.slice(last + 1, last + 5).some(({ text }) => isDialogLegend(text))))
    return undefined;
  return { options, choice: "vertical", start, end: last + 1, highlighted };
}
