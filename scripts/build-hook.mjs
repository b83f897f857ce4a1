// The hook runs before every tool call, and Node loads one CommonJS file much faster than many modules.
import path from "node:path";
import { build } from "esbuild";
import { bundleOptions } from "./bundle-options.mjs";

/** One file for each stage, so that a hook with nothing to do does not load the policy, nor one that reads the checkpoints. */
const STAGES = new Map([
  ["src/commands/hook.ts", "hook.cjs"],
  ["src/workflows/hook/before-call.ts", "hook-judge.cjs"],
  ["src/checkpoints/save.ts", "hook-save.cjs"],
]);
const INLINED = /^src\/agents\/\w+\/hook\/index\.ts$/;

/**
 * Whatever else a stage loads on demand comes from the main build.
 * @param {import("esbuild").Metafile} main
 */
export async function buildHook(main) {
  const chunks = new Map(Object.entries(main.outputs).map(([file, { entryPoint }]) => [entryPoint, file]));
  /** @type {import("esbuild").Plugin} */
  const onDemand = {
    name: "on-demand",
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, async ({ path: given, kind, resolveDir, namespace, pluginData }) => {
        if (namespace === "stage") return { path: given, external: true };
        if (kind !== "dynamic-import" || pluginData) return undefined;
        const found = await bundler.resolve(given, { kind, resolveDir, pluginData: true });
        const source = path.relative(".", found.path);
        const [stage, chunk] = [STAGES.get(source), chunks.get(source)];
        if (stage) return { path: stage, namespace: "stage" };
        return chunk && !INLINED.test(source) ? { path: `./${path.relative("dist", chunk)}`, external: true } : found;
      });
      bundler.onLoad({ filter: /./, namespace: "stage" }, ({ path: stage }) => ({
        contents: `module.exports = require("./${stage}");`,
      }));
    },
  };
  await build({
    ...bundleOptions,
    entryPoints: [...STAGES].map(([source, file]) => ({ in: source, out: path.basename(file, ".cjs") })),
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    banner: undefined,
    minify: true,
    plugins: [onDemand],
  });
}
