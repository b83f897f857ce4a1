import path from "node:path";
import { isObject, parseJson } from "../../text/json.js";
import { foldersUpFrom, kindOf, nearestFile, textOf } from "../disk.js";
import { pathsMatching } from "../tree.js";
import { shellQuoted, type TaskBodies } from "./task-bodies.js";

export interface ScriptRequest {
  /** A name with `*` stands for every script that it fits. */
  names: readonly string[];
  /** They are added to each named script, but not to its pre and post scripts. */
  args?: readonly string[];
  /** The names or folders of the workspaces in which to run. Empty is all of them. */
  workspaces?: readonly string[] | undefined;
  /** The package around the folder runs too. */
  withRoot?: boolean;
}

interface Manifest {
  file: string;
  /** Absent when the file cannot be read. */
  fields?: Record<string, unknown> | undefined;
}

/** The package scripts that would run. No bodies means that there is no such script. */
export function packageScripts(folder: string, { names, args = [], workspaces, withRoot }: ScriptRequest): TaskBodies {
  const nearest = nearestFile(folder, ["package.json"]);
  const own = nearest ? [manifestAt(nearest)] : [];
  const members = workspaces ? workspacesAround(folder) : [];
  const chosen = selected(members ?? [], workspaces ?? [], folder);
  const manifests = chosen.length === 0 ? own : withRoot ? [...own, ...chosen] : chosen;
  const bodies = manifests.flatMap(({ file, fields }) => {
    const scripts = new Map(Object.entries(objectIn(fields?.scripts) ?? {}));
    const wanted = [...scripts.keys()].filter((key) => names.some((name) => fits(name, key)));
    return wanted.flatMap((name) =>
      [`pre${name}`, name, `post${name}`].flatMap((key) => {
        const body = scripts.get(key);
        if (typeof body !== "string") return [];
        const script = key === name ? [body, ...args.map(shellQuoted)].join(" ") : body;
        return { label: `the package script ${key}`, folder: path.dirname(file), script };
      }),
    );
  });
  return {
    bodies,
    files: [path.join(folder, "package.json"), ...manifests.map(({ file }) => file)],
    complete: members !== undefined && manifests.every(({ fields }) => fields),
  };
}

/** The tasks with all that Turborepo or Nx runs before them. */
export function withDependedOn(names: readonly string[], folder: string): string[] {
  const text = textOf(nearestFile(folder, ["turbo.json", "turbo.jsonc", "nx.json"]) ?? "") ?? "";
  const bare = (task: string): string => task.replace(/^\^|^.*#/, "");
  const entries = [...text.matchAll(/"([^"\n]{1,200})"\s*:\s*\{[^{}]{0,2000}?"dependsOn"\s*:\s*\[([^\]]{0,2000})\]/g)];
  const all = new Set(names.map(bare));
  for (const name of all) {
    for (const [, task = "", list = ""] of entries) {
      if (bare(task) === name) for (const [, needed = ""] of list.matchAll(/"([^"]+)"/g)) all.add(bare(needed));
    }
  }
  return [...all];
}

/** Whether `npx` would find the tool without fetching a package. */
export function isToolInstalled(name: string, folder: string): boolean {
  return nearestFile(folder, [`node_modules/.bin/${name}`]) !== undefined;
}

function fits(name: string, key: string): boolean {
  return name.includes("*") ? key.startsWith(name.slice(0, name.indexOf("*"))) : key === name;
}

/** A filter that is not a plain name or folder may choose any of them. */
function selected(members: readonly Manifest[], filters: readonly string[], folder: string): readonly Manifest[] {
  const named = filters.map((filter) =>
    members.filter(({ file, fields }) => {
      const name = String(fields?.name);
      return name === filter || name.endsWith(`/${filter}`) || file.startsWith(`${path.resolve(folder, filter)}/`);
    }),
  );
  return named.length > 0 && named.every(({ length }) => length > 0) ? [...new Set(named.flat())] : members;
}

/** Undefined when they are too many to list. */
function workspacesAround(folder: string): Manifest[] | undefined {
  for (const root of foldersUpFrom(folder)) {
    const globs = workspaceGlobs(root).filter((glob) => !glob.startsWith("!"));
    if (globs.length === 0) continue;
    const found = globs.map((glob) => pathsMatching(path.join(root, glob, "package.json")));
    return found.includes(undefined) ? undefined : [...new Set(found.flatMap((files) => files ?? []))].map(manifestAt);
  }
  return [];
}

function workspaceGlobs(root: string): string[] {
  const declared = manifestAt(path.join(root, "package.json")).fields?.workspaces;
  const lists = [declared, objectIn(declared)?.packages, manifestAt(path.join(root, "lerna.json")).fields?.packages];
  const yaml = path.join(root, "pnpm-workspace.yaml");
  const [, list = ""] = /^packages:(.*(?:\n(?![a-z]).*)*)/m.exec(textOf(yaml) ?? "") ?? [];
  const inYaml = list.replace(/#.*|^\s*- /gm, " ").match(/[^\s,"'[\]]+/g) ?? (kindOf(yaml) ? ["**"] : []);
  return [...lists.flatMap((each) => (Array.isArray(each) ? each.map(String) : [])), ...inYaml];
}

function manifestAt(file: string): Manifest {
  return { file, fields: objectIn(parseJson(textOf(file) ?? "")) };
}

const objectIn = (value: unknown): Record<string, unknown> | undefined => (isObject(value) ? value : undefined);
