// OpenCode 1.19.5 calls an MCP tool unasked, unless the user's `permission` says otherwise. There the last rule that fits wins.
import fs from "node:fs";
import picomatch from "picomatch";
import { isObject } from "../../text/json.js";
import type { Registration } from "../agent.js";
import { type ToolApprovals, valueAt } from "../kit/tool-approvals.js";

/** `files` gives the config files, the one that counts most first. */
export function permissionTable(files: Registration["files"]): ToolApprovals {
  const rulesOf = (config: unknown): Record<string, unknown> => {
    const permission = valueAt(config, "permission");
    return isObject(permission) ? permission : permission ? { "*": permission } : {};
  };
  return {
    file: (host) => files(host).find((file) => fs.existsSync(file)) ?? files(host)[0] ?? "",
    changes(config, server, approved, all) {
      const rules = rulesOf(config);
      const changed = all.flatMap(({ name }) => {
        const value = approved.some((tool) => tool.name === name) ? "allow" : undefined;
        return (rules[`${server}_${name}`] === "allow") === (value === "allow")
          ? []
          : [{ keys: ["permission", `${server}_${name}`], value }];
      });
      // One word for all tools has to become a table first.
      const isWord = typeof valueAt(config, "permission") === "string";
      return isWord && changed.length > 0 ? [{ keys: ["permission"], value: rules }, ...changed] : changed;
    },
    asks: (config, server, { name }) =>
      Object.entries(rulesOf(config)).findLast(
        ([pattern]) => pattern !== "" && picomatch.isMatch(`${server}_${name}`, pattern),
      )?.[1] === "ask",
  };
}
