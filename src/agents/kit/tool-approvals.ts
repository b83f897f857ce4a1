import type { Host } from "../../core/context.js";
import { isObject } from "../../text/json.js";

export interface McpTool {
  name: string;
  effect: "read" | "write" | "destructive";
  openWorld?: boolean | undefined;
}

/** How an agent is told to call a server's tools without asking. `config` is the parsed file, or undefined without one. */
export interface ToolApprovals {
  file(host: Pick<Host, "env" | "home">): string;
  /** The changes after which `approved`, and no other of the server's tools, are approved by us. An undefined value deletes. */
  changes(config: unknown, server: string, approved: readonly McpTool[], all: readonly McpTool[]): ConfigChange[];
  /** Whether the agent would ask before it calls this tool. */
  asks(config: unknown, server: string, tool: McpTool): boolean;
  /** What the user does instead, where no file of theirs can approve a tool for every project. A sentence. */
  byHand?(server: string): string;
}

export interface ConfigChange {
  keys: string[];
  value: unknown;
  /** The file is watchmate's own, so it is written anew and no layout is kept. */
  whole?: boolean;
}

export function valueAt(config: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), config);
}

export function listAt(config: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(config, ...keys);
  return Array.isArray(value) ? value : [];
}

/** For an agent that keeps a list of `mcp__SERVER__TOOL` under `permissions.allow`. */
export function allowList(file: ToolApprovals["file"]): ToolApprovals {
  const keys = ["permissions", "allow"];
  return {
    file,
    changes(config, server, approved) {
      const before = listAt(config, ...keys);
      const others = before.filter((rule) => rule !== `mcp__${server}` && !String(rule).startsWith(`mcp__${server}__`));
      if (approved.length === 0 && others.length === before.length) return [];
      return [{ keys, value: [...others, ...approved.map(({ name }) => `mcp__${server}__${name}`)] }];
    },
    asks: (config, server, { name }) =>
      ![`mcp__${server}`, `mcp__${server}__*`, `mcp__${server}__${name}`].some((rule) =>
        listAt(config, ...keys).includes(rule),
      ),
  };
}
