import fs from "node:fs";
import os from "node:os";
import { defineConfig } from "vitest/config";

/** Prompts are imported as text, as the bundler does. */
const markdown = {
  name: "markdown-as-text",
  transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)};` : undefined),
};

/** The tests that import no helper which starts a process, and so need neither tmux nor a build. */
const fast = fs
  .readdirSync("test", { recursive: true })
  .map((name) => `test/${name}`)
  .filter((file) => file.endsWith(".test.ts") && !/^test\/(?:live|package)\//.test(file))
  .filter(
    (file) =>
      !/"execa"|child_process"|(?:sandbox|supervisor|replay-pane|helpers\/night|logs|desk|recordings)\.js"/.test(
        fs.readFileSync(file, "utf8"),
      ),
  );

export default defineConfig({
  plugins: [markdown],
  test: {
    // Timeouts only end a hang: no test measures speed.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    // Most tests wait for another process, so no core is kept free.
    maxWorkers: os.availableParallelism(),
    setupFiles: ["test/helpers/seed.ts"],
    projects: [
      { extends: true, test: { name: "fast", include: fast, isolate: false } },
      {
        extends: true,
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/live/**", "test/package/**"] },
      },
      {
        extends: true,
        test: { name: "package", include: ["test/package/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
      },
      {
        extends: true,
        test: {
          name: "live",
          include: ["test/live/**/*.test.ts"],
          fileParallelism: false,
          testTimeout: 240_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 90_000, interval: 200 } },
        },
      },
    ],
  },
});
