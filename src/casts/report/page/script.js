// @ts-nocheck: the type checker knows Node, not the browser. This file is tested in Chromium.
// Runs in the report. Whatever comes from the recording is put on the page as text, never as markup.
const PAGE_LINES = 1000;
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function unpackRecording() {
  const bytes = Uint8Array.from(atob(report.recording), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const player = AsciinemaPlayer.create({ data: unpackRecording }, byId("player"), {
  fit: "both",
  preload: true,
  controls: true,
});

/** A moment after the text appeared, so that the frame which shows it has been drawn. */
async function seek(seconds) {
  await player.seek(seconds + 0.01);
  showPosition();
}

const percent = (seconds) => `${(100 * seconds) / (report.duration || 1)}%`;

const markers = report.markers.map(({ at, clock, category, label }) => {
  const tick = element("button", category);
  tick.style.left = percent(at);
  tick.title = tick.ariaLabel = `${clock} ${label}`;
  const button = element("button", "", element("span", "time", clock), element("span", "category", category), label);
  const row = element("li", category, button);
  tick.onclick = button.onclick = (event) => {
    event.stopPropagation();
    byId("search").value = "";
    showLines(
      Math.max(
        0,
        report.lines.findIndex(([time]) => time >= at),
      ),
    );
    seek(at);
  };
  byId("timeline").append(tick);
  byId("markers").append(row);
  return { at, category, tick, row };
});

for (const category of report.categories) {
  const own = markers.filter((marker) => marker.category === category);
  const box = Object.assign(element("input", ""), { type: "checkbox", checked: true });
  box.onchange = () => {
    for (const { tick, row } of own) tick.hidden = row.hidden = !box.checked;
  };
  if (own.length > 0) byId("legend").append(element("label", category, box, ` ${category} ${own.length}`));
}

byId("timeline").onclick = ({ clientX, currentTarget }) => {
  const { left, width } = currentTarget.getBoundingClientRect();
  seek(((clientX - left) / width) * report.duration);
};

const categoryAt = new Map(report.markers.map(({ line, category }) => [line - 1, category]));

function lineElement(index, wanted) {
  const [at, clock, text] = report.lines[index];
  const start = wanted ? text.toLowerCase().indexOf(wanted) : -1;
  const end = start + wanted.length;
  const parts =
    start < 0 ? [text] : [text.slice(0, start), element("mark", "", text.slice(start, end)), text.slice(end)];
  const line = element(
    "div",
    `line ${categoryAt.get(index) ?? ""}`,
    element("button", "time", clock),
    element("span", "", ...parts),
  );
  line.onclick = () => getSelection().isCollapsed && seek(at);
  return line;
}

/** Shows one page of the lines that match the search, scrolled to the match with this index. */
function showLines(focus = 0) {
  const wanted = byId("search").value.trim().toLowerCase();
  const found = [...report.lines.keys()].filter((index) => report.lines[index][2].toLowerCase().includes(wanted));
  const first = focus - (focus % PAGE_LINES);
  const lines = found.slice(first, first + PAGE_LINES).map((index) => lineElement(index, wanted));
  const link = (text, to) => Object.assign(element("button", "more", text), { onclick: () => showLines(to) });
  byId("transcript").replaceChildren(
    ...(first > 0 ? [link("Earlier lines", first - 1)] : []),
    ...lines,
    ...(first + PAGE_LINES < found.length ? [link("Later lines", first + PAGE_LINES)] : []),
  );
  byId("count").value = `${wanted ? `${found.length} of ` : ""}${report.lines.length} lines`;
  const line = lines[focus - first];
  if (focus > 0) line?.classList.add("current");
  byId("transcript").scrollTop = (line?.offsetTop ?? 0) - 60;
}

async function showPosition() {
  const now = (await player.getCurrentTime()) ?? 0;
  byId("playhead").style.left = percent(Math.min(now, report.duration));
  const current = markers.findLast(({ at }) => at <= now);
  for (const marker of markers) marker.row.classList.toggle("current", marker === current);
}

byId("summary").textContent = report.summary;
byId("warning").textContent = report.warning ?? "";
byId("warning").hidden = !report.warning;
byId("search").oninput = () => showLines();
showLines();
setInterval(showPosition, 250);
