import type { Command } from "commander";
import { action, withExamples } from "../invocation.js";

const DEFAULT_PORT = "7397";

export function addWebCommands(program: Command): void {
  const load = () => import("./index.js");
  const web = program
    .command("web")
    .description("Serve a page on which you see and answer your agents, from a phone or a desk.")
    .option("--port <number>", "the port on 127.0.0.1; 0 picks a free one", DEFAULT_PORT)
    .allowExcessArguments(false);
  withExamples(web, ["web", "web --port 8100", "web pair"]);
  action(web, async (invocation) => (await load()).serve(invocation, web.getOptionValue("port")));

  const pair = web.command("pair").description("Show a link that pairs a browser. Only for a person at a terminal.");
  withExamples(pair, ["web pair"]);
  action(pair, async (invocation) => (await load()).pair(invocation));

  const browsers = web.command("browsers").description("List the paired browsers.");
  withExamples(browsers, ["web browsers"]);
  action(browsers, async (invocation) => (await load()).list(invocation));

  const revoke = web
    .command("revoke")
    .description("Shut a browser out, at once.")
    .argument("<browser>", "an id from `watchmate web browsers`, or all");
  withExamples(revoke, ["web revoke 3fa9c1", "web revoke all"]);
  action(revoke, async (invocation) => (await load()).revoke(invocation, revoke.args[0] ?? ""));
}
