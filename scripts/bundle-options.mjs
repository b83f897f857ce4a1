import { readFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

/**
 * `import text from "./page.css?raw"` gives a file's text, as it does in the tests' bundler.
 * @type {import("esbuild").Plugin}
 */
const rawText = {
  name: "raw-text",
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, async ({ path, kind, resolveDir }) => ({
      ...(await bundler.resolve(path.replace(/\?raw$/, ""), { kind, resolveDir })),
      suffix: "?raw",
    }));
    bundler.onLoad({ filter: /\.(?:js|css)$/ }, async ({ path, suffix }) =>
      suffix === "?raw" ? { contents: await readFile(path), loader: "text" } : undefined,
    );
  },
};

/** @type {import("esbuild").BuildOptions} */
export const bundleOptions = {
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  plugins: [rawText],
  loader: { ".md": "text" },
  // Bundled CommonJS libraries use require and __filename, which an ES module lacks.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);const __filename=import.meta.url;',
  },
  // Its CommonJS build finds its parts at run time, which a bundle cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  logLevel: "warning",
};

/**
 * Runs a TypeScript file of this project, and gives its exports.
 * @param {string} file
 */
export async function importSource(file) {
  const outfile = path.resolve(".cache", file.replace(/\.ts$/, ".mjs"));
  await build({ ...bundleOptions, entryPoints: [file], outfile, packages: "external", alias: {} });
  return import(pathToFileURL(outfile).href);
}
