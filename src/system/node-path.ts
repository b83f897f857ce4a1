import fs from "node:fs";
import path from "node:path";
import type { Environment } from "./process.js";
import { findProgram } from "./programs.js";

/**
 * A path to the running Node that outlasts an upgrade. Homebrew, Snap and Nix keep each version in a folder of its own,
 * which they later remove, and a link that follows. A version manager's folder stays until its user removes it.
 */
export function lastingNodePath(env: Environment, node = process.execPath): string {
  const links = [
    node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/"),
    node.replace(/(\/snap\/[^/]+)\/x?\d+\//, "$1/current/"),
    node.includes("/nix/store/") ? findProgram(path.basename(node), env) : undefined,
  ];
  return links.find((link) => link && link !== node && fs.existsSync(link) && fs.realpathSync(link) === node) ?? node;
}
