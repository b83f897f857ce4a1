// OpenCode 1.19.5 runs every tool unasked unless `permission` says otherwise. There the last rule that fits wins.
import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { isObject } from "../../text/json.js";
import type { Registration } from "../agent.js";
import { type Launcher, type LaunchSite, lastSetting } from "../kit/launcher.js";
import { valueAt } from "../kit/tool-approvals.js";

type PermissionEntry = [pattern: string, action: unknown];

const ACTING_TOOLS = ["bash", "edit", "webfetch", "websearch"];
/** The names under which the older `tools` setting turns editing off. */
const EDITING_TOOLS = new Set(["write", "patch", "multiedit"]);
/** OpenCode 2 works in a background service, which a window's environment does not reach. */
const SERVICE_RELEASE = /^(?:opencode )?v?[2-6]\./;

/** `userFiles` gives the user's config files, the one that counts most first. */
export function launcherNamed(name: string, userFiles: Registration["files"]): Launcher {
  const prefix = name.toUpperCase();
  return {
    arguments: ({ prompt, session }) => [
      ...(session ? ["--session", session] : []),
      ...(prompt ? [`--prompt=${prompt}`] : []),
    ],
    resumesWithoutPrompt: true,
    folderVariables: ["XDG_CONFIG_HOME", "XDG_DATA_HOME", `${prefix}_CONFIG`, `${prefix}_CONFIG_DIR`],
    async asking(site) {
      const version = name === "opencode" ? await site.run(site.program, ["--version"]) : undefined;
      if (version?.timedOut) return { asks: false, because: "it did not tell its version in time" };
      if (SERVICE_RELEASE.test(version?.stdout ?? "")) {
        return { asks: false, because: "this release takes no permissions from watchmate" };
      }
      const given: unknown = parseJsonc(site.env[`${prefix}_PERMISSION`] ?? "{}");
      const settings = [...(await settingsAt(site, name, userFiles)), { permission: given }];
      const loose = looseAgent(settings);
      if (loose) return { asks: false, because: `its settings let its agent ${loose} act unasked` };
      const permission = { ...(isObject(given) && given), ...askingRules(settings) };
      return { asks: true, env: { [`${prefix}_PERMISSION`]: JSON.stringify(permission) } };
    },
  };
}

/** The strongest last. */
async function settingsAt(site: LaunchSite, name: string, userFiles: Registration["files"]): Promise<unknown[]> {
  const variable = (ending: string): string | undefined => site.env[`${name.toUpperCase()}_${ending}`];
  const filesIn = (folder: string | undefined): string[] =>
    folder ? ["json", "jsonc"].map((ending) => path.join(folder, `${name}.${ending}`)) : [];
  const files = [
    ...userFiles(site).reverse(),
    ...[variable("CONFIG") || []].flat(),
    ...site.folders.flatMap(filesIn),
    ...[...site.folders, site.home].flatMap((folder) => filesIn(path.join(folder, `.${name}`))),
    ...filesIn(variable("CONFIG_DIR")),
  ];
  const managed = ["/etc", "/Library/Application Support"].flatMap((folder) => filesIn(path.join(folder, name)));
  return [
    ...(await site.readSettings(files)),
    parseJsonc(variable("CONFIG_CONTENT") ?? "{}"),
    ...(await site.readSettings(managed)),
  ];
}

/**
 * Rules to add after the user's. A rule under a key that the user has would be merged into its old place, so each gets
 * a new key, and repeats the user's narrower rules after its own "ask". What already asks or is denied is left alone.
 */
function askingRules(settings: unknown[]): Record<string, unknown> {
  const permission = settings.map(permissionOf).reduce(merged, {});
  const plans = lastSetting(settings, "default_agent") === "plan";
  const servers = settings.flatMap((each) => Object.keys(tableOf(valueAt(each, "mcp"))));
  const added: Record<string, unknown> = {};
  for (const tool of ACTING_TOOLS.filter((each) => !(plans && each === "edit"))) {
    const { general, narrower } = rulesFor(tool, permission);
    if (general === "allow") added[`${tool}*`] = Object.fromEntries([["*", "ask"], ...narrower]);
  }
  for (const start of servers.map((server) => `${server.replace(/[^\w-]/g, "_")}_`)) {
    if (rulesFor(start, permission).general !== "allow") continue;
    added[`${start}**`] = "ask";
    // The same goes for a server's tools, whose rules are keys. A key with one more star is a new one.
    for (const [key, rules] of Object.entries(permission)) {
      const isNarrower = key.startsWith(start) && key !== `${start}*`;
      if (isNarrower || (rules === "deny" && key.startsWith("*") && key !== "*")) added[`${key}*`] = rules;
    }
  }
  return added;
}

/** What holds for any use of a tool, and the rules that come after it. */
function rulesFor(
  tool: string,
  permission: Record<string, unknown>,
): { general: unknown; narrower: PermissionEntry[] } {
  const fits = (key: string): boolean =>
    new RegExp(
      `^${key
        .replace(/[^\w*?]/g, "\\$&")
        .replace(/\*+/g, ".*")
        .replaceAll("?", ".")}$`,
    ).test(tool);
  const rules = Object.entries(permission).flatMap(([key, value]) => (fits(key) ? Object.entries(tableOf(value)) : []));
  const last = rules.findLastIndex(([pattern]) => pattern === "*");
  return { general: rules[last]?.[1] ?? "allow", narrower: rules.slice(last + 1) };
}

/** An agent's own rules come after all others, so nothing that is added can override them. */
function looseAgent(settings: unknown[]): string | undefined {
  const agents = settings.flatMap((each) => Object.entries(tableOf(valueAt(each, "agent"))));
  const allowsAll = ([, agent]: [string, unknown]): boolean =>
    ["bash", "edit"].some((tool) => rulesFor(tool, { "**": "ask", ...permissionOf(agent) }).general === "allow");
  return agents.find(allowsAll)?.[0];
}

function permissionOf(settings: unknown): Record<string, unknown> {
  const switches = Object.entries(tableOf(valueAt(settings, "tools"))).map(([tool, isOn]) => [
    EDITING_TOOLS.has(tool) ? "edit" : tool,
    isOn ? "allow" : "deny",
  ]);
  return { ...Object.fromEntries(switches), ...tableOf(valueAt(settings, "permission")) };
}

function merged(base: Record<string, unknown>, over: Record<string, unknown>): Record<string, unknown> {
  const joined = Object.entries(over).map(([key, value]) => {
    const before = base[key];
    return [key, isObject(before) && isObject(value) ? { ...before, ...value } : value];
  });
  return { ...base, ...Object.fromEntries(joined) };
}

/** One word stands for a table with that word under "*". */
function tableOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : typeof value === "string" ? { "*": value } : {};
}
