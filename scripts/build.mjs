// Bundles the command line into dist/, split so that each command loads only what it uses.
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleOptions } from "./bundle-options.mjs";
import { noticesFor } from "./notices.mjs";

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  ...bundleOptions,
  entryPoints: ["src/cli.ts"],
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  external: ["libsql"],
});
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(Object.keys(metafile.inputs)));
