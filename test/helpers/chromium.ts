import { chromium } from "playwright-core";
import { findProgram } from "../../src/system/programs.js";

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .map((name) => findProgram(name, process.env))
  .find(Boolean);

export const withoutChromium = !executablePath && !process.env.WATCHMATE_TEST_EVERYTHING;
if (withoutChromium) console.warn("The browser tests are skipped: there is no chromium on PATH.");

export function launchChromium(home) {
  if (!executablePath) throw new Error("This needs chromium on PATH.");
  return chromium.launch({ executablePath, env: { HOME: home, PATH: process.env.PATH } });
}
