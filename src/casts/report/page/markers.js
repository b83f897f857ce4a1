// @ts-nocheck: the type checker knows Node, not the browser. This file is tested in Chromium.
// biome-ignore-all lint/correctness/noUnusedVariables: the page's other scripts use them.
const percent = (seconds) => `${(100 * seconds) / (report.duration || 1)}%`;
let currentMarker;

const markers = report.markers.map((marker) => {
  const { at, category, label } = marker;
  const tick = element("button", category);
  tick.style.left = percent(at);
  tick.title = tick.ariaLabel = `${clock(at)} ${label}`;
  const button = element(
    "button",
    "",
    element("span", "time", clock(at)),
    element("span", "category", category),
    label,
  );
  const entry = { ...marker, tick, row: element("li", category, button) };
  button.onclick = () => jumpToMarker(entry);
  tick.onclick = (event) => {
    event.stopPropagation();
    // A click that comes from a key has no position.
    jumpToMarker(event.detail === 0 ? entry : nearestMarker(entry, event.clientX));
  };
  byId("timeline").append(tick);
  byId("markers").append(entry.row);
  return entry;
});

for (const category of report.categories) {
  const own = markers.filter((marker) => marker.category === category);
  const box = Object.assign(element("input", ""), { type: "checkbox", checked: true });
  box.onchange = () => {
    for (const { tick, row } of own) tick.hidden = row.hidden = !box.checked;
  };
  if (own.length > 0) byId("legend").append(element("label", category, box, ` ${category} ${own.length}`));
}

/** Ticks that are wide enough for a finger overlap, so a tap goes to the one whose middle is nearest. */
function nearestMarker(tapped, x) {
  const distance = ({ tick }) => {
    const { left, width } = tick.getBoundingClientRect();
    return tick.hidden ? Number.POSITIVE_INFINITY : Math.abs(left + width / 2 - x);
  };
  return markers.reduce((best, other) => (distance(other) < distance(best) - 1 ? other : best), tapped);
}

function jumpToMarker(marker) {
  if (!marker) return;
  if (byId("search").value !== "") {
    byId("search").value = "";
    showLines(marker.index);
  }
  jumpTo(marker.at, marker.index, marker);
}

function followMarker(marker) {
  if (marker === currentMarker) return;
  currentMarker?.row.classList.remove("current");
  currentMarker = marker;
  marker?.row.classList.add("current");
  if (marker) reveal(byId("markers"), marker.row);
}

/** Goes to the next or the previous marker that is not filtered out. */
function stepMarker(forwards, seconds) {
  const at = markers.indexOf(currentMarker);
  const isShown = ({ row }) => !row.hidden;
  // Going back first returns to the start of the marker that is playing.
  const before = at + Number(seconds - currentMarker?.at > 1);
  jumpToMarker(
    forwards ? markers.slice(at + 1).find(isShown) : markers.slice(0, Math.max(0, before)).findLast(isShown),
  );
}

byId("timeline").onclick = ({ clientX, currentTarget }) => {
  const { left, width } = currentTarget.getBoundingClientRect();
  jumpTo(((clientX - left) / width) * report.duration);
};
