// Bundles the command line into dist/, split so that each command loads only what it uses.
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { bundleOptions } from "./bundle-options.mjs";

rmSync("dist", { recursive: true, force: true });
await build({
  ...bundleOptions,
  entryPoints: ["src/cli.ts"],
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  external: ["libsql"],
});
chmodSync("dist/cli.js", 0o755);
