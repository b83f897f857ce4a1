// Most of Codex 0.177's models call tools by writing JavaScript. The script is parsed here, and never run.

import { type AnyNode, type CallExpression, type Program, parse } from "acorn";
import { full } from "acorn-walk";
import { isObject } from "../../../text/json.js";
import { wordSet } from "../../../text/word-set.js";
import type { LoggedCall } from "../../kit/logged-turn.js";
import { detailsOf } from "./call-details.js";
import { keyName, Literals } from "./literals.js";

const MAX_SCRIPT_CHARS = 2_000_000;
/** With these a script could reach the tools by another way, or change what a literal turns into. */
const REFLECTIVE = wordSet("eval Function globalThis global self Object Reflect Proxy constructor prototype");
const isReflectiveName = (name: string): boolean => REFLECTIVE.has(name) || /^__\w+__$/.test(name);

/**
 * The calls that a script may make, in the order of its text. They are whole only when every argument is a literal
 * and nothing else can reach a tool. Otherwise all are partial, since a literal one could be a decoy for the rest.
 */
export function callsOfScript(id: string, source: string): LoggedCall[] {
  const unread: LoggedCall = { id, tool: "exec", action: "tool", subject: "exec", body: source, partial: true };
  try {
    if (source.length > MAX_SCRIPT_CHARS) return [unread];
    const program = parse(source, { ecmaVersion: "latest", sourceType: "module", allowReturnOutsideFunction: true });
    const { found, plain } = readCalls(program);
    const calls = found.map((call, index) => ({ id: `${id}:${index}`, ...call }));
    if (plain && !calls.some((call) => call.partial)) return calls;
    return calls.length > 0 ? calls.map((call) => ({ ...call, partial: true })) : [unread];
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return [unread];
    throw error;
  }
}

function readCalls(program: Program): { found: Omit<LoggedCall, "id">[]; plain: boolean } {
  const nodes: AnyNode[] = [];
  full(program, (node) => nodes.push(node));
  const literals = new Literals(program);
  const toolCalls = nodes.flatMap((node) => (node.type === "CallExpression" ? (toolCallAt(node) ?? []) : []));
  const found = toolCalls
    .sort((a, b) => a.node.start - b.node.start)
    .map(({ name, node }) => {
      const given = node.arguments[0] ? literals.valueOf(node.arguments[0]) : {};
      return { tool: name, ...detailsOf(name, isObject(given) ? given : { input: given }) };
    });
  const names = nodes.flatMap((node) => (node.type === "Identifier" ? [node.name] : []));
  const plain =
    names.filter((name) => name === "tools").length === toolCalls.length &&
    literals.areSound(names) &&
    !nodes.some(isReflective);
  return { found, plain };
}

function toolCallAt(node: CallExpression): { name: string; node: CallExpression } | undefined {
  const { callee } = node;
  if (callee.type !== "MemberExpression" || callee.computed || callee.property.type !== "Identifier") return undefined;
  const isTool = callee.object.type === "Identifier" && callee.object.name === "tools";
  return isTool ? { name: callee.property.name, node } : undefined;
}

function isReflective(node: AnyNode): boolean {
  const reaches = (key: AnyNode, computed: boolean): boolean =>
    computed ? key.type !== "Literal" || typeof key.value !== "number" : isReflectiveName(keyName(key) ?? "");
  if (node.type === "Identifier") return isReflectiveName(node.name);
  if (node.type === "MemberExpression") return reaches(node.property, node.computed);
  if (node.type === "ObjectPattern") {
    return node.properties.some((each) => each.type === "Property" && reaches(each.key, each.computed));
  }
  return node.type === "ThisExpression" || /^(?:Import|Export)/.test(node.type);
}
