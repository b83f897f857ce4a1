// The hook runs before every tool call, and Node loads one CommonJS file much faster than many modules.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";
import { build } from "esbuild";
import { bundleOptions } from "./bundle-options.mjs";

/** These load later, so that a hook with nothing to do does not pay for the policy, nor one that reads for the checkpoints. */
const STAGES = new Map([
  ["src/workflows/hook/before-call.ts", "hook-judge.js"],
  ["src/checkpoints/save.ts", "hook-save.js"],
]);
const INLINED = /^src\/agents\/\w+\/hook\/index\.ts$/;

/**
 * A stage is one function, stored with V8's compiled form of it, which saves parsing it. Another version of Node rejects
 * that form, and parses. Such a function cannot import by itself, so it is given `load`.
 */
const LOADER = `async function load(name) {
  if (name.startsWith("./chunks/")) return import(name);
  const { readFileSync } = require("node:fs"), { Script } = require("node:vm");
  const [filename, stage] = [require("node:path").join(__dirname, name), {}];
  const options = { filename, cachedData: readFileSync(filename + ".v8") };
  new Script(readFileSync(filename, "utf8"), options).runInThisContext()(stage, require, load);
  return stage.exports;
}`;

/**
 * Whatever else the hook loads on demand comes from the main build.
 * @param {import("esbuild").Metafile} main
 */
export async function buildHook(main) {
  const chunks = new Map(Object.entries(main.outputs).map(([file, { entryPoint }]) => [entryPoint, file]));
  /** @type {import("esbuild").Plugin} */
  const onDemand = {
    name: "on-demand",
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, async ({ path: given, kind, resolveDir, pluginData }) => {
        if (kind !== "dynamic-import" || pluginData) return undefined;
        const found = await bundler.resolve(given, { kind, resolveDir, pluginData: true });
        const source = path.relative(".", found.path);
        const chunk = chunks.get(source);
        const file = STAGES.get(source) ?? (chunk && !INLINED.test(source) && path.relative("dist", chunk));
        return file ? { path: `./${file}`, external: true } : found;
      });
    },
  };
  /** @param {string} source */
  const bundle = async (source) => {
    const { outputFiles } = await build({
      ...bundleOptions,
      entryPoints: [source],
      format: "cjs",
      banner: undefined,
      minify: true,
      write: false,
      plugins: [onDemand],
    });
    return outputFiles.map(({ text }) => text.replaceAll('import("./', 'load("./')).join("");
  };
  writeFileSync("dist/hook.cjs", `${await bundle("src/commands/hook.ts")}${LOADER}\n`);
  for (const [source, file] of STAGES) {
    const code = `(function(module,require,load){${await bundle(source)}})`;
    writeFileSync(`dist/${file}`, code);
    writeFileSync(`dist/${file}.v8`, new Script(code).createCachedData());
  }
}
