// @ts-nocheck: the type checker knows Node, not the browser. This file is tested in Chromium.
// biome-ignore-all lint/correctness/noUnusedVariables: the page's other scripts use them.
const PAGE_LINES = 1000;
const categoryAt = new Map(report.markers.map(({ index, category }) => [index, category]));
/** The elements on the page, by the index of their line. */
let shownLines = new Map();
let currentLine = -1;
/** The lines on which the search's matches start, and the one that the user is at. */
let hits = [];
let currentHit;
let firstHit;

// Search leaves blanks out, so that a phrase is found however it was wrapped.
const squash = (text) => text.replace(/\s+/g, "").replace(/[^İ]+/g, (run) => run.toLowerCase());
const squashedLines = report.lines.map(([, text]) => squash(text));
const squashedText = squashedLines.join("");

/** The matching lines by their index, each with the matching ranges of its squashed text. */
function findMatches(wanted) {
  const matches = new Map();
  let [index, start] = [0, 0];
  for (let at = squashedText.indexOf(wanted); at >= 0; at = squashedText.indexOf(wanted, at + wanted.length)) {
    for (let from = at; from < at + wanted.length; from = start + squashedLines[index].length) {
      while (start + squashedLines[index].length <= from) start += squashedLines[index++].length;
      const range = [from - start, Math.min(at + wanted.length - start, squashedLines[index].length)];
      if (from === at && hits.at(-1) !== index) hits.push(index);
      matches.set(index, [...(matches.get(index) ?? []), range]);
    }
  }
  return matches;
}

function highlighted(text, ranges = []) {
  const offsets = ranges.length > 0 ? Array.from(text.matchAll(/\S/g), ({ index }) => index) : [];
  let done = 0;
  const parts = ranges.flatMap(([from, to]) => {
    const before = text.slice(done, offsets[from]);
    done = offsets[to - 1] + 1;
    return [before, element("mark", "", text.slice(offsets[from], done))];
  });
  return [...parts, text.slice(done)];
}

function lineElement(index, ranges) {
  const [at, text, pane] = report.lines[index];
  const time = Object.assign(element("a", "time", clock(at)), { href: `#t=${at}` });
  const place = pane ? [element("span", "pane", `[${pane}]`)] : [];
  const className = `line ${categoryAt.get(index) ?? ""} ${index === currentLine ? "current" : ""}`;
  const line = element("div", className, time, ...place, element("span", "", ...highlighted(text, ranges)));
  line.onclick = (event) => {
    event.preventDefault();
    if (!getSelection().isCollapsed) return;
    if (hits.length > 0) currentHit = index;
    jumpTo(at, index);
  };
  return line;
}

/** Shows the lines that match the search, from the page that holds the line with this index. */
function showLines(focusedLine = 0) {
  const wanted = squash(byId("search").value);
  hits = [];
  const matches = wanted ? findMatches(wanted) : undefined;
  const found = [...(matches ?? report.lines).keys()];
  const focus = Math.max(0, found.indexOf(focusedLine));
  const first = focus - (focus % PAGE_LINES);
  shownLines = new Map(
    found.slice(first, first + PAGE_LINES).map((index) => [index, lineElement(index, matches?.get(index))]),
  );
  const link = (text, to) => Object.assign(element("button", "more", text), { onclick: () => showLines(found[to]) });
  byId("transcript").replaceChildren(
    ...(first > 0 ? [link("Earlier lines", first - 1)] : []),
    ...shownLines.values(),
    ...(first + PAGE_LINES < found.length ? [link("Later lines", first + PAGE_LINES)] : []),
  );
  byId("count").value = `${wanted ? `${found.length} of ` : ""}${report.lines.length} lines`;
  byId("transcript").scrollTop = (shownLines.get(found[focus])?.offsetTop ?? 0) - 60;
}

/** Highlights a line and brings it into sight. The results of a search stay where they are. */
function followLine(index) {
  if (index === currentLine) return;
  shownLines.get(currentLine)?.classList.remove("current");
  currentLine = index;
  const searching = byId("search").value.trim() !== "";
  if (!searching && !shownLines.has(index)) showLines(Math.max(0, index));
  const line = shownLines.get(index);
  line?.classList.add("current");
  if (line && !searching) reveal(byId("transcript"), line);
}

byId("search").oninput = ({ inputType }) => {
  // Deleting the search letter by letter widens it, and must not lose the place.
  const isWidened = inputType?.startsWith("delete") || byId("search").value.trim() === "";
  if (!isWidened) currentHit = undefined;
  showLines(isWidened ? (currentHit ?? firstHit ?? currentLine) : 0);
  if (!isWidened) firstHit = hits[0];
};
byId("search").onkeydown = ({ key, shiftKey, isComposing }) => {
  if (key !== "Enter" || isComposing || hits.length === 0) return;
  currentHit = shiftKey
    ? (hits.findLast((index) => index < currentHit) ?? hits.at(-1))
    : (hits.find((index) => index > (currentHit ?? -1)) ?? hits[0]);
  if (!shownLines.has(currentHit)) showLines(currentHit);
  jumpTo(report.lines[currentHit][0], currentHit);
  reveal(byId("transcript"), shownLines.get(currentHit));
};
showLines();
