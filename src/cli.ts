#!/usr/bin/env node
import { createRequire } from "node:module";

const args = process.argv.slice(2);
if (args[0] === "hook" && args.length > 1 && !args.includes("--help") && !args.includes("-h")) {
  // The build makes this one file of it, which loads in a third of the time of its many modules.
  const { runHookCommand }: typeof import("./commands/hook.js") = createRequire(import.meta.url)("./hook.cjs");
  await runHookCommand(args.slice(1));
} else await (await import("./commands/program.js")).runProgram(args);
