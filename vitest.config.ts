import { defineConfig } from "vitest/config";

/** Prompts are imported as text, as the bundler does. */
const markdown = {
  name: "markdown-as-text",
  transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)};` : undefined),
};

export default defineConfig({
  plugins: [markdown],
  test: {
    // Timeouts only end a hang: no test measures speed.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    setupFiles: ["test/helpers/seed.ts"],
    projects: [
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
