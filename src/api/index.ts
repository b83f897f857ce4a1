import type { z } from "zod";
import { analyzeCast as analyzeCastTool } from "../../tools/analyze-cast.js";
import { checkPane as checkPaneTool } from "../../tools/check-pane.js";
import { extractSessionContext as extractSessionContextTool } from "../../tools/extract-session-context.js";
import { loadTool } from "../../tools/index.js";
import { nudgePane as nudgePaneTool } from "../../tools/nudge-pane.js";
import { scanPanes as scanPanesTool } from "../../tools/scan-panes.js";
import { createHost } from "../core/context.js";
import { runTool, type Tool } from "../core/tool.js";
import { BACKEND_NAMES } from "../llm/backends/names.js";
import type * as Api from "./public.js";

export { WatchmateError } from "../text/errors.js";

export const callTool: typeof Api.callTool = async (name, args, settings) =>
  call(await loadTool(name), { ...settings }, args);
export const checkPane: typeof Api.checkPane = (pane, options) => call(checkPaneTool, { ...options, pane });
export const scanPanes: typeof Api.scanPanes = (options) => call(scanPanesTool, { ...options });
export const nudgePane: typeof Api.nudgePane = (pane, options) => call(nudgePaneTool, { ...options, pane });
export const analyzeCast: typeof Api.analyzeCast = (path, options) => call(analyzeCastTool, { ...options, path });
export const extractSessionContext: typeof Api.extractSessionContext = (session, options) =>
  call(extractSessionContextTool, { ...options, session });

/** The options that are not settings become the tool's arguments. Nothing stays open afterwards, so a script can end. */
async function call<Shape extends z.ZodRawShape, Data, Options extends Api.Settings>(
  tool: Tool<Shape, Data>,
  options: Options,
  args: Record<string, unknown> = {},
): Promise<Data> {
  const { env, cwd, configFile, stateDir, clarificationsDir, tmuxSocket, signal, ...rest } = options;
  const host = createHost({
    backendNames: BACKEND_NAMES,
    env,
    cwd,
    configFile,
    stateDir,
    clarificationsDir,
    tmuxSocket,
  });
  const renamed = Object.entries(rest).map(([key, value]) => [
    key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    value,
  ]);
  try {
    return (await runTool(tool, { ...Object.fromEntries(renamed), ...args }, host, { signal })).data;
  } finally {
    host.close();
  }
}
