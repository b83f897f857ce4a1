// Runs a TypeScript file of this project against a fresh build. usage: run.mjs [--tmux] FILE [ARGUMENT...]
import "./ready.mjs";

const [file = "", ...rest] = process.argv.slice(2).filter((argument) => argument !== "--tmux");
process.argv.splice(1, Number.POSITIVE_INFINITY, file, ...rest);
// esbuild may only just have been installed.
await (await import("./bundle-options.mjs")).importSource(file);
