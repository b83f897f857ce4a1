import type { AnyNode, Program } from "acorn";

const COMPUTED = Symbol("computed");

export function keyName(key: AnyNode): string | undefined {
  return key.type === "Identifier" ? key.name : key.type === "Literal" ? String(key.value) : undefined;
}

/** Reads literals, and the strings that the script's top level names with `const`. */
export class Literals {
  readonly #constants = new Map<string, string>();
  /** How often each constant was declared or read here. */
  readonly #uses = new Map<string, number>();
  #computed = false;

  constructor(program: Program) {
    const declared = program.body.flatMap((node) =>
      node.type === "VariableDeclaration" && node.kind === "const" ? node.declarations : [],
    );
    for (const { id, init } of declared) {
      const value = init?.type === "Literal" || init?.type === "TemplateLiteral" ? this.#read(init) : undefined;
      if (id.type === "Identifier" && typeof value === "string") this.#constants.set(id.name, value);
    }
  }

  /** A part that the script computes is left out. */
  valueOf(node: AnyNode): unknown {
    const value = this.#read(node);
    this.#computed ||= value === COMPUTED;
    return value === COMPUTED ? undefined : value;
  }

  /** A constant that stands anywhere else may be another variable of the same name. `names` has every identifier. */
  areSound(names: readonly string[]): boolean {
    const count = (name: string): number => names.filter((each) => each === name).length;
    return !this.#computed && [...this.#uses].every(([name, reads]) => count(name) === reads + 1);
  }

  #read(node: AnyNode): unknown {
    switch (node.type) {
      case "Literal":
        return node.regex || node.bigint ? COMPUTED : node.value;
      case "TemplateLiteral":
        return node.expressions.length === 0 ? node.quasis[0]?.value.cooked : COMPUTED;
      case "Identifier":
        if (!this.#constants.has(node.name)) return COMPUTED;
        this.#uses.set(node.name, (this.#uses.get(node.name) ?? 0) + 1);
        return this.#constants.get(node.name);
      case "ArrayExpression":
        return node.elements.map((element) => element && this.valueOf(element));
      case "ObjectExpression":
        return Object.fromEntries(
          node.properties.flatMap((each) => {
            const key = each.type === "Property" && !each.computed ? keyName(each.key) : undefined;
            if (key !== undefined && key !== "__proto__" && each.type === "Property")
              return [[key, this.valueOf(each.value)]];
            this.#computed = true;
            return [];
          }),
        );
      default:
        return COMPUTED;
    }
  }
}
