import { KEY } from "../recipe.js";

/** pi asks before nothing, so an extension asks before every command, in the words of pi's own example. */
const GATE = `export default (pi) =>
  pi.on("tool_call", async ({ toolName, input }, { ui }) => {
    if (toolName !== "bash") return;
    const choice = await ui.select("Dangerous command:\\n\\n  " + input.command + "\\n\\nAllow?", ["Yes", "No"]);
    if (choice !== "Yes") return { block: true, reason: "Blocked by user" };
  });
`;

export default {
  package: "@earendil-works/pi-coding-agent",
  program: "@earendil-works/pi-coding-agent/dist/bundle/cli.js",
  newerNode: true,
  ready: /gate\.ts[\s\S]*%\/\d+k .*coder/,
  shell: (command) => ({ tool: "bash", args: { command } }),
  configure: ({ url }) => ({
    env: { PI_OFFLINE: "1" },
    files: {
      ".pi/agent/models.json": {
        providers: {
          mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: KEY, models: [{ id: "coder" }] },
        },
      },
      ".pi/agent/extensions/gate.ts": GATE,
    },
  }),
};
