import path from "node:path";
import type { CommandExpansionPart, ParameterExpansionPart, SyntaxNode, Word, WordPart } from "unbash";
import { realPathFrom } from "../../project/disk.js";
import type { Workplace } from "../../project/place.js";
import { expandGlob } from "../files/glob.js";
import { isOpen, openValue } from "./open-value.js";
import { argumentsIn, type ShellScope } from "./scope.js";

const MAX_ALTERNATIVES = 64;
const MAX_VALUE_CHARS = 20_000;
/** It stands where the shell would split a word. No command can hold it. */
const SPLIT = "\0";

/** The arguments that a word becomes. */
export function expandWord(word: Word, scope: ShellScope, place: Workplace): string[] {
  if (/^"\$(?:@|\{@\})"$/.test(word.text)) return argumentsIn(scope) ?? [openValue("$@")];
  let [texts, globs] = [[""], false];
  for (const part of word.parts ?? [{ ...word, type: "Literal", value: word.value, text: word.text }]) {
    const expands = /Expansion$/.test(part.type);
    const values = part.type === "BraceExpansion" ? alternativesOf(part.text) : [valueOfPart(part, scope, place)];
    if (texts.length * values.length > MAX_ALTERNATIVES) return [openValue(word.text)];
    globs ||= part.type === "Glob" || (expands && values.some((value) => /[*?[]/.test(value)));
    texts = texts.flatMap((head) => values.map((value) => head + (expands ? value.replace(/\s+/g, SPLIT) : value)));
  }
  const mayVanish = word.parts?.every(({ type }) => /Expansion$/.test(type));
  return texts
    .flatMap((text) => text.split(SPLIT).filter((piece) => piece || !mayVanish))
    .map((text) => (/^[~{=]/.test(word.text) ? withHome(text, scope, place) : text))
    .flatMap((text) => (globs && !isOpen(text) ? expandGlob(text, scope.folders) : [text]));
}

/** A word's value where the shell neither splits nor globs it: in an assignment or a here-document. */
export function valueOfWord(
  { parts, text, value = text }: Pick<Word, "parts" | "text"> & { value?: string },
  scope: ShellScope,
  place: Workplace,
): string {
  const joined = parts?.map((part) => valueOfPart(part, scope, place)).join("") ?? value;
  if (joined.length > MAX_VALUE_CHARS) return openValue(text);
  return text.startsWith("~") ? withHome(joined, scope, place) : joined;
}

function withHome(text: string, scope: ShellScope, place: Workplace): string {
  // zsh turns =name into the path of that program.
  if (/^=\w/.test(text)) return openValue(text);
  return text.replace(/^~[^/]*/, (tilde) => (tilde === "~" ? variable("HOME", scope, place) : `/${openValue(tilde)}`));
}

function valueOfPart(part: WordPart, scope: ShellScope, place: Workplace): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      // The shell drops what follows a null character.
      return part.value.includes(SPLIT) ? openValue(part.text) : part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((inner) => valueOfPart(inner, scope, place)).join("");
    case "SimpleExpansion":
      return variable(part.text.slice(1), scope, place);
    case "ParameterExpansion":
      return valueOfParameter(part, scope, place);
    case "CommandExpansion":
      return outputOf(part, scope, place) ?? openValue("$(…)");
    case "ArithmeticExpansion":
      return "1";
    case "ProcessSubstitution":
      return "/dev/stdin";
    default:
      return openValue(part.text);
  }
}

function valueOfParameter(part: ParameterExpansionPart, scope: ShellScope, place: Workplace): string {
  const { prefix, index, operation, parameter } = part;
  if (/^\$\{BASH_SOURCE\[0\]\}$/.test(part.text)) return variable("0", scope, place);
  if (prefix || index) return openValue(part.text);
  const value = variable(parameter, scope, place);
  if (!operation) return value;
  // A script's default holds unless the line itself sets the variable: the environment is not seen.
  if (operation.type !== "Default" || !/^:[-?]$/.test(operation.operator) || !scope.variables.has("0"))
    return openValue(part.text);
  const isUnset = value === "" || (isOpen(value) && !scope.variables.has(parameter) && !/^[\d@*]/.test(parameter));
  return isUnset && operation.operator === ":-" ? valueOfWord(operation.operand, scope, place) : value;
}

function variable(name: string, scope: ShellScope, place: Workplace): string {
  const { variables, folders } = scope;
  if (/^(?:[1-9]|[@*])$/.test(name)) {
    const args = argumentsIn(scope);
    return args ? (/\d/.test(name) ? (args[Number(name) - 1] ?? "") : args.join(" ")) : openValue(`$${name}`);
  }
  if (name === "BASH_SOURCE") return variable("0", scope, place);
  const given = { HOME: place.home, PWD: folders.length === 1 ? folders[0] : undefined, TMPDIR: "/tmp", "?": "0" };
  return variables.get(name) ?? new Map(Object.entries(given)).get(name) ?? openValue(`$${name}`);
}

function alternativesOf(braces: string): string[] {
  const inner = braces.slice(1, -1);
  if (/^\d+\.\.\d+$/.test(inner)) return inner.split("..");
  return /^[\w.,/*~@-]*$/.test(inner) && inner.includes(",") ? inner.split(",") : [openValue(braces)];
}

/** Commands whose output is one harmless word: a hash, a branch, a number or a date. */
const PLAIN_OUTPUT =
  /^(?:git (?:rev-parse (?:--(?:short|abbrev-ref|verify) )?\w[\w/~^]*|merge-base [\w/ .-]+|branch --show-current|describe --tags(?: --abbrev=0)?)|date(?: -u)?(?: ["']?\+%[%\w:-]+["']?)?|nproc|whoami|id -[ug]|uname -[smr]|seq [\d ]+)$/;

/** What a substitution prints, where that can be known. The commands in it are judged separately. */
function outputOf({ script, text }: CommandExpansionPart, scope: ShellScope, place: Workplace): string | undefined {
  const source = text.replace(/^(?:\$\(|`)|[)`]$/g, "").trim();
  const [folder] = scope.folders.length === 1 ? scope.folders : [];
  if (source === "pwd") return folder;
  if (source === "git rev-parse --show-toplevel") return folder === place.cwd ? place.roots[0] : undefined;
  if (/^mktemp(?: -d)?$/.test(source)) return "/tmp/tmp.made";
  if (PLAIN_OUTPUT.test(source)) return /show-current|abbrev-ref/.test(source) ? (scope.branch ?? "HEAD") : "1";
  const command = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  const located = command && folder && pathPrintedBy(command, folder, scope, place);
  if (located) return located;
  if (command?.type !== "Command" || command.name?.text !== "cat" || command.args.length > 0) return undefined;
  const [document, ...more] = command.redirects;
  if (document?.type !== "HereDoc" || more.length > 0 || document.descriptor) return undefined;
  const plain = document.operator === "<<" && (document.delimiter?.quoted || !document.body.text.includes("\\"));
  return plain ? valueOfWord(document.body, scope, place).replace(/\n$/, "") : undefined;
}

/** The ways in which a script finds its own folder: `dirname FILE`, `realpath FILE` and `cd FOLDER && pwd`. */
function pathPrintedBy(node: SyntaxNode, folder: string, scope: ShellScope, place: Workplace): string | undefined {
  const [first, last, ...more] = node.type === "AndOr" && node.operators[0] === "&&" ? node.commands : [node];
  if (first?.type !== "Command" || more.length > 0) return undefined;
  const words = first.args.flatMap((word) => (word.type === "Word" ? expandWord(word, scope, place) : openValue("")));
  const [file, ...others] = words.filter((word) => word !== "--" && word !== "-P");
  const [name, follows] = [first.name?.text, last?.type === "Command" ? last.name?.text : last?.type];
  const resolved = name === "readlink" && file === "-f" ? others.pop() : name === "realpath" ? file : undefined;
  if (!file || others.length > 0 || words.some(isOpen)) return undefined;
  if (name === "cd" && follows === "pwd" && file !== "-") return realPathFrom(folder, file);
  if (follows) return undefined;
  return name === "dirname" ? path.dirname(file) : resolved && realPathFrom(folder, resolved);
}
