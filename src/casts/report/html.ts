import { createHash } from "node:crypto";
import playerStyles from "asciinema-player/dist/bundle/asciinema-player.css?raw";
import playerScript from "asciinema-player/dist/bundle/asciinema-player.min.js?raw";
import pageScript from "./page/script.js?raw";
import pageStyles from "./page/style.css?raw";

/** Tells a report from other files. */
export const SIGNATURE = '<meta name="generator" content="watchmate">';

/** One page that needs no other file. Its policy lets only its own script run, and lets nothing reach the network. */
export function reportHtml(title: string, data: object): string {
  const script = `${playerScript};\n${pageScript}`.replace(/<(?=\/script|!--)/gi, "\\x3c").replaceAll("\r", "");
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
<header><h1>${heading}</h1><p id="summary"></p></header>
<p id="warning" role="alert" hidden></p>
<main>
  <section aria-label="Recording">
    <div id="player"></div>
    <nav id="timeline" aria-label="Timeline"><span id="playhead"></span></nav>
    <div id="legend"></div>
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
