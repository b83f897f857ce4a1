// @ts-nocheck: the type checker knows Node, not the browser. This file is tested in Chromium.
/** A jump lands this long after the text appeared, so that the frame which shows it has been drawn. */
const DRAWN_SECONDS = 0.01;
let player;
let isPlaying = false;
/** Many lines and markers share one time, so those that the user chose stay current until the player moves on. */
let chosen = { at: -1 };
let position = 0;
let jumps = 0;

function unpackRecording() {
  const bytes = Uint8Array.from(atob(report.recording), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function createPlayer() {
  const options = { fit: "both", preload: true, controls: true, speed: Number(byId("speed").value) };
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
  history.replaceState(null, "", `#t=${Number(at.toFixed(3))}`);
  chosen = { at, index, marker };
  showPosition(at);
  jumps++;
  try {
    await player?.seek(at + DRAWN_SECONDS);
  } finally {
    jumps--;
  }
}

function showPosition(seconds) {
  position = seconds;
  const { index, marker } = Math.abs(seconds - chosen.at) <= DRAWN_SECONDS * 2 ? chosen : {};
  byId("playhead").style.left = percent(Math.min(seconds, report.duration));
  followMarker(marker ?? markers.findLast(({ at }) => at <= seconds));
  followLine(index ?? report.lines.findLastIndex(([at]) => at <= seconds));
}

function followLink() {
  const time = /^#t=([\d:.]+)s?$/.exec(location.hash)?.[1];
  const seconds = time?.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const marker = markers.find(({ at }) => at === seconds);
  if (seconds >= 0) jumpTo(seconds, marker?.index, marker);
}

/** The keys work wherever the focus is. They are taken before the player or a focused button sees them. */
function onKey(event) {
  if (![" ", "[", "]"].includes(event.key) || event.metaKey || event.target.matches("input[type=search]")) return;
  if (event.key === " " && (!player || event.target.matches("input, select, summary"))) return;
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
    if (jumps === 0) showPosition(seconds ?? 0);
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
