import type { SyntaxNode } from "unbash";
import type { ShellScope } from "./scope.js";

/** Syntax whose effect cannot be read off. Arithmetic and indirection run any substitution inside a variable's value. */
export function evaluates(node: SyntaxNode, { variables }: ShellScope): boolean {
  const isNumber = (text: string): boolean => /^(?:\d+|\$[?#])$/.test(variables.get(text.replace(/^\$/, "")) ?? text);
  switch (node.type) {
    case "Function":
    case "Coproc":
    case "Select":
    case "ArithmeticFor":
    case "ArithmeticCommand":
    case "ExtendedGlob":
      return true;
    case "ArithmeticExpansion":
      return /[=`[]|\+\+|--|.\$\(/.test(node.text);
    case "ArithmeticWord":
      return !isNumber(node.value);
    case "TestBinary":
      return (
        /^-(?:eq|ne|[lg][te])$/.test(node.operator) && ![node.left, node.right].every(({ value }) => isNumber(value))
      );
    case "TestUnary":
      return node.operator === "-v";
    case "Assignment":
      return node.index !== undefined;
    case "ParameterExpansion":
      return !/^\$\{#?(?:\w+|[?@*#])(?:\[[\d@*]+\])?(?:\}|:?[-+?]|[#%/^,]|:[\d:]+\})/.test(node.text);
    default:
      return false;
  }
}
