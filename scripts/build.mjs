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

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  ...bundleOptions,
  entryPoints: { cli: "src/cli.ts", api: "src/api/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
  minify: true,
  plugins: [...(bundleOptions.plugins ?? []), englishOnly],
  metafile: true,
  external: ["libsql"],
});
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(Object.keys(metafile.inputs)));
copyFileSync("src/api/public.d.ts", "dist/api.d.ts");
