// Bundles the command line and the API into dist/, split so that each command loads only what it uses.
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleOptions } from "./bundle-options.mjs";
import { noticesFor } from "./notices.mjs";

/**
 * zod exports its messages in every language, which every start would have to compile.
 * @type {import("esbuild").Plugin}
 */
const englishOnly = {
  name: "zod-in-english-only",
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/**
 * The SDK loads Ajv at every start, only to check a form's values. The server gives it another validator.
 * @type {import("esbuild").Plugin}
 */
const withoutAjv = {
  name: "sdk-without-ajv",
  setup: (bundler) =>
    bundler.onLoad({ filter: /sdk\/dist\/esm\/validation\/ajv-provider\.js$/ }, () => ({
      contents: "export class AjvJsonSchemaValidator {}",
    })),
};

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  ...bundleOptions,
  entryPoints: { cli: "src/cli.ts", api: "src/api/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
  minify: true,
  plugins: [...(bundleOptions.plugins ?? []), englishOnly, withoutAjv],
  metafile: true,
  external: ["libsql"],
});
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(Object.keys(metafile.inputs)));
copyFileSync("src/api/public.d.ts", "dist/api.d.ts");
