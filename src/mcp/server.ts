import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import instructions from "../../prompts/server-instructions.md";
import { findTool } from "../../tools/index.js";
import type { Host } from "../context.js";
import { describeError } from "../support/errors.js";
import { DEFAULT_MAX_CHARS, runTool, safeError, type Tool } from "../tool.js";
import { version } from "../version.js";
import { listed } from "./listing.js";
import { reportProgress } from "./progress.js";

/** Serves the given tools on stdio, until stdin ends or the host shuts down. */
export async function serve(host: Host, offered: readonly Tool[]): Promise<void> {
  const server = new Server({ name: "watchmate", version }, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: offered.map((tool) => listed(tool, host.readOnly)),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra): Promise<CallToolResult> => {
    const progress = reportProgress(params._meta?.progressToken, extra);
    try {
      const result = await runTool(findTool(params.name, offered), params.arguments, host, {
        surface: "mcp",
        // Closing the server aborts this too.
        signal: extra.signal,
        progress: progress.report,
        maxChars: DEFAULT_MAX_CHARS,
        caller: { client: server.getClientVersion()?.name, meta: params._meta },
      });
      return { content: [{ type: "text", text: result.text() }] };
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: describeError(safeError(error)) }] };
    } finally {
      progress.stop();
    }
  });

  const ended = new Promise((resolve) => {
    // The SDK ignores the end of stdin, which would leave waiting calls running after the client has gone.
    process.stdin.once("end", () => setImmediate(resolve)).once("close", () => setImmediate(resolve));
    host.shutdown.addEventListener("abort", resolve);
  });
  await server.connect(new StdioServerTransport());
  await ended;
  await server.close();
}
