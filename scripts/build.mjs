// Bundles the command line and the API into dist/, split so that each command loads only what it uses.
import { chmodSync, copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildHook } from "./build-hook.mjs";
import { bundleOptions, importSource } from "./bundle-options.mjs";
import { noticesFor } from "./notices.mjs";
import { stub } from "./stub.mjs";

const { catalog } = await importSource("src/catalog.ts");
const stubs = [
  // zod exports its messages in every language, which every start would have to compile.
  stub(/zod\/v4\/locales\/index\.js$/, 'export { default as en } from "./en.js";'),
  // The SDK loads Ajv at every start, only to check a form's values. The server gives it another validator.
  stub(/sdk\/dist\/esm\/validation\/ajv-provider\.js$/, "export class AjvJsonSchemaValidator {}"),
  stub(/\/src\/catalog\.ts$/, `export const catalog = JSON.parse(${JSON.stringify(JSON.stringify(catalog))});`),
];

rmSync("dist", { recursive: true, force: true });
const { metafile, outputFiles } = await build({
  ...bundleOptions,
  entryPoints: { cli: "src/cli.ts", api: "src/api/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
  minify: true,
  plugins: [...(bundleOptions.plugins ?? []), ...stubs],
  metafile: true,
  write: false,
  external: ["libsql"],
});
// Few files need the banner, and each that has it pays for it at every start.
mkdirSync("dist/chunks", { recursive: true });
for (const { path, text } of outputFiles) {
  const bare = text.replace(bundleOptions.banner?.js ?? "", "");
  writeFileSync(path, /\b(?:require|__filename)\b/.test(bare) ? text : bare);
}
await buildHook(metafile);
const page = await build({
  entryPoints: ["index.html", "icon.svg", "main.tsx", "style.css"].map((file) => `src/web/page/${file}`),
  outdir: "dist/web",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  target: ["safari16", "chrome110", "firefox115"],
  metafile: true,
});
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(Object.keys({ ...metafile.inputs, ...page.metafile.inputs })));
copyFileSync("src/api/public.d.ts", "dist/api.d.ts");
