// Runs a TypeScript file of this project against a fresh build. usage: run.mjs [--tmux] FILE [ARGUMENT...]
import path from "node:path";
import { pathToFileURL } from "node:url";
import { bundleOptions } from "./bundle-options.mjs";
import "./ready.mjs";

const [file = "", ...rest] = process.argv.slice(2).filter((argument) => argument !== "--tmux");
const outfile = path.resolve(".cache", file.replace(/\.ts$/, ".mjs"));
const { build } = await import("esbuild");
await build({ ...bundleOptions, entryPoints: [file], outfile, packages: "external" });
process.argv.splice(1, Number.POSITIVE_INFINITY, outfile, ...rest);
await import(pathToFileURL(outfile).href);
