// @ts-nocheck: the type checker knows Node, not the browser. This file is tested in Chromium.
/** A jump lands this long after the text appeared, so that the frame which shows it has been drawn. */
const DRAWN_SECONDS = 0.01;
let player;
let isPlaying = false;
/** Many lines and markers share one time, so those that the user chose stay current until the player moves on. */
let chosen = { at: -1 };
let position = 0;
let jumps = 0;
let linkedAtMs = 0;

function unpackRecording() {
  const bytes = Uint8Array.from(atob(report.recording), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function createPlayer() {
  // The poster draws the opening screen before anything is played.
  const poster = `npt:${DRAWN_SECONDS}`;
  const options = { fit: "both", preload: true, controls: true, poster, speed: Number(byId("speed").value) };
  player = AsciinemaPlayer.create({ data: unpackRecording }, byId("player"), options);
  isPlaying = false;
  for (const name of ["playing", "pause", "ended"]) {
    player.addEventListener(name, () => {
      isPlaying = name === "playing";
    });
  }
}

async function jumpTo(seconds, index, marker) {
  const at = Math.max(0, Math.min(seconds, report.duration));
  chosen = { at, index, marker };
  showPosition(at);
  writeLink();
  jumps++;
  try {
    await player?.seek(at + DRAWN_SECONDS);
  } finally {
    jumps--;
  }
}

function showPosition(seconds) {
  const { at = seconds, index, marker } = Math.abs(seconds - chosen.at) <= DRAWN_SECONDS * 2 ? chosen : {};
  position = Math.min(at, report.duration);
  byId("playhead").style.left = percent(position);
  followMarker(marker ?? markers.findLast((each) => each.at <= at));
  followLine(index ?? lastLineAt(at));
}

const lastLineAt = (seconds) => report.lines.findLastIndex(([at]) => at <= seconds);
const markerAt = (seconds) => markers.find(({ at }) => Math.abs(at - seconds) < 0.001);

/** The address names the present moment. It also names the line, where the time alone would lead to another. */
function writeLink() {
  const seconds = Number(position.toFixed(3));
  const isImplied = currentLine === (markerAt(seconds)?.index ?? lastLineAt(seconds));
  const link = `#t=${seconds}${isImplied || currentLine < 0 ? "" : `&line=${currentLine + 1}`}`;
  if (link === location.hash) return;
  history.replaceState(null, "", link);
  linkedAtMs = Date.now();
}

function followLink() {
  const [, time, line] = /^#t=([\d:.]+)s?(?:&line=(\d+))?$/.exec(location.hash) ?? [];
  const seconds = time?.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  if (!(seconds >= 0)) return;
  if (report.lines[line - 1]) jumpTo(seconds, line - 1);
  else jumpTo(seconds, markerAt(seconds)?.index, markerAt(seconds));
}

/** The keys work wherever the focus is. They are taken before the player or a focused button sees them. */
function onKey(event) {
  if (![" ", "[", "]"].includes(event.key) || event.metaKey || event.target.matches("input[type=search]")) return;
  if (event.key === " " && (!player || event.target.matches("input, summary"))) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "keyup") return;
  if (event.key !== " ") stepMarker(event.key === "]", position);
  else if (isPlaying) player.pause();
  else player.play();
}

if (report.recording) {
  createPlayer();
  setInterval(async () => {
    const seconds = await player.getCurrentTime();
    if (jumps > 0) return;
    showPosition(seconds ?? 0);
    // Safari refuses more than three changes of the address a second.
    if ((position > DRAWN_SECONDS * 2 || location.hash) && (!isPlaying || Date.now() - linkedAtMs > 1000)) writeLink();
  }, 200);
} else byId("player").hidden = byId("speed-control").hidden = true;

// The player's speed is fixed when it is made.
byId("speed").onchange = async () => {
  const resumes = isPlaying;
  player.dispose();
  createPlayer();
  await jumpTo(position, currentLine, currentMarker);
  if (resumes) player.play();
};
addEventListener("keydown", onKey, true);
addEventListener("keyup", onKey, true);
addEventListener("hashchange", followLink);
followLink();
