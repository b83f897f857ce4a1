import { onTestFinished } from "vitest";
import { createSandbox } from "./sandbox.js";

/** A sandbox that is removed when the running test ends. */
export function sandbox(extraEnv = {}) {
  const box = createSandbox(extraEnv);
  onTestFinished(box.dispose);
  return box;
}
