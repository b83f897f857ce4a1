import { build } from "esbuild";
import { expect, test } from "vitest";
import { stub } from "../../scripts/stub.mjs";

const bundle = (filter) =>
  build({
    entryPoints: ["src/core/version.ts"],
    bundle: true,
    write: false,
    logLevel: "silent",
    plugins: [stub(filter, "console.log('stubbed')")],
  });

test("a stub replaces its module, and one that matches nothing fails the build", async () => {
  expect((await bundle(/version\.ts$/)).outputFiles[0].text).toContain("stubbed");
  await expect(bundle(/moved\.js$/)).rejects.toThrow("matches no module");
});
