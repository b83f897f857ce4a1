import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  GetPromptRequestSchema,
  type JSONRPCMessage,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import instructions from "../../prompts/server-instructions.md";
import { loadTool } from "../../tools/index.js";
import { catalog } from "../catalog.js";
import { type CallContext, createContext, type Host } from "../core/context.js";
import { DEFAULT_MAX_CHARS, runTool, safeError } from "../core/tool.js";
import type { ToolSummary } from "../core/tool-summary.js";
import { version } from "../core/version.js";
import { describeError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { mapStrings, redactedLine } from "../text/redact.js";
import { callerOf, formValidator } from "./caller.js";
import { listed } from "./listing.js";
import { reportProgress } from "./progress.js";
import { getPrompt, listPrompts } from "./prompts.js";

/** Kept free in every result for the line that announces an answer. */
const NOTICE_CHARS = 150;

/** Serves the given tools on stdio, until stdin ends or the host shuts down. */
export async function serve(host: Host, offered: readonly ToolSummary[]): Promise<void> {
  const names = offered.map(({ name }) => name);
  const narrowed = offered.length < catalog.length ? `This server offers only: ${names.join(", ")}.\n` : "";
  const server = new Server(
    { name: "watchmate", version },
    {
      capabilities: { tools: {}, prompts: {} },
      instructions: instructions + narrowed,
      jsonSchemaValidator: formValidator,
    },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: offered.map((tool) => listed(tool, host.readOnly)),
  }));
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: listPrompts(offered) }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => getPrompt(params.name, params.arguments));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra): Promise<CallToolResult> => {
    if (!names.includes(params.name)) {
      const unknown = `There is no tool ${redactedLine(printable(params.name), 100)} here.`;
      throw new McpError(ErrorCode.InvalidParams, `${unknown} Use one of: ${names.join(", ")}.`);
    }
    const progress = reportProgress(params._meta?.progressToken, extra);
    // Closing the server aborts the signal too.
    const call: Partial<CallContext> = {
      surface: "mcp",
      signal: extra.signal,
      progress: progress.report,
      maxChars: DEFAULT_MAX_CHARS - NOTICE_CHARS,
      caller: callerOf(server, params._meta),
    };
    const reply = async (text: string): Promise<CallToolResult["content"]> => {
      const notice = names.includes("request_clarification") ? await noticeFor(host, call) : undefined;
      return [{ type: "text", text: notice ? `${text}\n${notice}` : text }];
    };
    try {
      const result = await runTool(await loadTool(params.name), params.arguments, host, call);
      return { content: await reply(result.text()) };
    } catch (error) {
      return { isError: true, content: await reply(describeError(safeError(error))) };
    } finally {
      progress.stop();
    }
  });

  const ended = new Promise((resolve) => {
    // The SDK ignores the end of stdin, which would leave waiting calls running after the client has gone.
    process.stdin.once("end", () => setImmediate(resolve)).once("close", () => setImmediate(resolve));
    host.shutdown.addEventListener("abort", resolve);
  });
  await server.connect(new WholeCharacterTransport());
  await ended;
  await server.close();
}

/** Half of a character in a host's conversation makes its model's API reject every later turn. */
class WholeCharacterTransport extends StdioServerTransport {
  override send(message: JSONRPCMessage): Promise<void> {
    return super.send(mapStrings(message, (text) => text.toWellFormed()));
  }
}

/** A notice is an extra: when it cannot be had, the result still goes out. */
async function noticeFor(host: Host, call: Partial<CallContext>): Promise<string | undefined> {
  try {
    const { answerNotice } = await import("../workflows/answer-notice.js");
    return await answerNotice(await createContext(host, call));
  } catch (error) {
    if (!call.signal?.aborted)
      process.stderr.write(`watchmate: answers were not looked for: ${safeError(error).message}\n`);
    return undefined;
  }
}
