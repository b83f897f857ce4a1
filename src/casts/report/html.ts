import { createHash } from "node:crypto";
import playerStyles from "asciinema-player/dist/bundle/asciinema-player.css?raw";
import playerScript from "asciinema-player/dist/bundle/asciinema-player.min.js?raw";
import basics from "./page/basics.js?raw";
import markers from "./page/markers.js?raw";
import playing from "./page/playing.js?raw";
import pageStyles from "./page/style.css?raw";
import transcript from "./page/transcript.js?raw";

/** Tells a report from other files. */
export const SIGNATURE = '<meta name="generator" content="watchmate">';

/** One page that needs no other file. Its policy lets only its own script run, and lets nothing reach the network. */
export function reportHtml(title: string, data: object): string {
  const script = [playerScript, basics, transcript, markers, playing]
    .join(";\n")
    .replace(/<(?=\/script|!--)/gi, "\\x3c")
    .replaceAll("\r", "");
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:; font-src data:`;
  const heading = title.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${SIGNATURE}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${heading}</title>
<style>${playerStyles}${pageStyles}</style>
</head>
<body>
<!-- Includes asciinema-player (https://github.com/asciinema/asciinema-player), under the Apache License 2.0. -->
<header><h1>${heading}</h1><p id="facts"></p></header>
<p id="summary"><strong id="outcome" hidden></strong></p>
<p id="warning" role="alert" hidden></p>
<details id="masked" hidden><summary></summary><ul></ul></details>
<main>
  <section aria-label="Recording">
    <div id="stage">
      <div id="player"></div>
      <nav id="timeline" aria-label="Timeline"><span id="playhead"></span></nav>
    </div>
    <div id="legend">
      <label id="speed-control">Speed <select id="speed"><option>0.5<option selected>1<option>2<option>4<option>8</select></label>
    </div>
    <ol id="markers" aria-label="Markers"></ol>
  </section>
  <section aria-label="Transcript">
    <div id="search-bar">
      <input id="search" type="search" placeholder="Search the transcript" aria-label="Search the transcript">
      <output id="count" for="search"></output>
    </div>
    <div id="transcript"></div>
  </section>
</main>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}
