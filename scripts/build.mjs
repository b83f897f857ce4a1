// Bundles the command line and the API into dist/, split so that each command loads only what it uses.
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleOptions } from "./bundle-options.mjs";
import { noticesFor } from "./notices.mjs";

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  ...bundleOptions,
  entryPoints: { cli: "src/cli.ts", api: "src/api/index.ts" },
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
copyFileSync("src/api/public.d.ts", "dist/api.d.ts");
