import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Agent, Registration } from "../agents/agent.js";
import { agentsWith } from "../agents/index.js";
import type { McpTool } from "../agents/kit/tool-approvals.js";
import { listRequests } from "../clarifications/list.js";
import type { Context } from "../core/context.js";
import { readItems } from "../inbox/items.js";
import { notifiersOf } from "../inbox/notifiers.js";
import { selectModel, usableBackends } from "../llm/select.js";
import { unwatchedServers } from "../panes/multiplexers/tmux/servers.js";
import { findSessions, logFolder } from "../sessions/index.js";
import { makePrivateFolder } from "../system/files.js";
import { readProcessTable } from "../system/process-table.js";
import { findProgram, isAtLeast } from "../system/programs.js";
import { clip, oneLine, plural } from "../text/format.js";
import { jsonLinesOf } from "../text/json.js";
import { approvalByHand, toolsThatAsk } from "./setup/approvals.js";
import { hookState } from "./setup/hooks.js";
import { readRegistration, serverCommand } from "./setup/registration.js";

export interface Diagnosis {
  status: "ok" | "warning" | "fault";
  detail: string;
  remedy?: string;
}

/** A check that does not apply here gives nothing; one that throws is a fault. */
type Check = () => Promise<Diagnosis | undefined>;

const ok = (detail: string): Diagnosis => ({ status: "ok", detail });
const warning = (detail: string, remedy: string): Diagnosis => ({ status: "warning", detail, remedy });
const fault = (detail: string, remedy: string): Diagnosis => ({ status: "fault", detail, remedy });

export function diagnoseNode(): Diagnosis {
  return isAtLeast(process.versions.node, "20.17")
    ? ok(process.versions.node)
    : fault(process.versions.node, "Install Node 20.17 or later.");
}

export function checksOf(context: Context, tools: readonly McpTool[]): Record<string, Check> {
  const known = agentsWith("registration");
  const installed = known.filter(({ program }) => findProgram(program, context.env));
  const agentChecks = installed.flatMap((agent): [string, Check][] => [
    [agent.id, () => agentVersion(agent, context)],
    [`${agent.id} registration`, () => registration(agent, context)],
    [`${agent.id} approvals`, () => approvals(agent, tools, context)],
    [`${agent.id} hook`, () => hook(agent, context)],
    [`${agent.id} logs`, () => logs(agent, context)],
  ]);
  return {
    config: async () =>
      ok(fs.existsSync(context.configFile) ? context.configFile : `the defaults; there is no ${context.configFile}`),
    folders: () => folders(context),
    notices: async () => notices(context),
    tmux: () => tmux(context),
    "tmux servers": () => otherServers(context),
    zellij: () => zellij(context),
    agents: async () =>
      installed.length > 0
        ? undefined
        : warning(
            `none of ${known.map(({ program }) => program).join(", ")} is on PATH`,
            "Install one, then run `watchmate setup`.",
          ),
    ...Object.fromEntries(agentChecks),
    backends: () => backends(context),
    handshake: async () => handshake(await serverCommand(context), context),
  };
}

async function versionOf(name: string, flag: string, context: Context): Promise<string | undefined> {
  const program = findProgram(name, context.env);
  if (!program) return undefined;
  const { stdout } = await context.run(program, [flag], { timeoutMs: 60_000, killTree: true });
  return /\d+(?:\.\d\w*)+/.exec(stdout)?.[0] ?? "an unknown version";
}

async function tmux(context: Context): Promise<Diagnosis> {
  const version = await versionOf("tmux", "-V", context);
  const install = "Install tmux 3.2 or later: `sudo apt-get install tmux` or `brew install tmux`.";
  if (!version)
    return warning(
      "not installed, so only agents with a channel of their own can be seen, and none can be started",
      install,
    );
  return isAtLeast(version, "3.2") ? ok(version) : fault(`${version} is too old`, install);
}

async function zellij(context: Context): Promise<Diagnosis | undefined> {
  const version = await versionOf("zellij", "--version", context);
  if (!version) return undefined;
  return isAtLeast(version, "0.44")
    ? ok(version)
    : warning(`${version} can reach only the focused pane`, "Install zellij 0.44 or later.");
}

async function agentVersion({ program, testedVersion }: Agent, context: Context): Promise<Diagnosis> {
  const version = await versionOf(program, "--version", context);
  if (version && version === testedVersion) return ok(version);
  return warning(
    `${version}; watchmate is tested with ${testedVersion}`,
    "If a pane is misread, save it with `watchmate capture PANE --snapshot` and report it.",
  );
}

async function registration(agent: Agent & { registration: Registration }, context: Context): Promise<Diagnosis> {
  const found = await readRegistration(agent.registration, context);
  const remedy = `Run \`watchmate setup ${agent.id}\`.`;
  if (!found) return warning("not registered for this user", remedy);
  if (!found.enabled) return warning(`switched off in ${found.file}`, "Set its `enabled` to true.");
  if (isDeepStrictEqual(found.command, await serverCommand(context, found))) return ok(found.file);
  const gone = found.command.slice(0, 2).find((word) => word.startsWith("/") && !fs.existsSync(word));
  if (gone) return fault(`${found.file} runs ${gone}, which is not there`, remedy);
  return warning(`${found.file} runs another copy, or with another config file or other folders`, remedy);
}

async function approvals(agent: Agent, tools: readonly McpTool[], context: Context): Promise<Diagnosis | undefined> {
  const asking = await toolsThatAsk(agent, tools, context);
  if (!asking) return undefined;
  if (asking.length === 0) return ok("it asks before none of watchmate's tools");
  const names = asking.length === tools.length ? "every watchmate tool" : asking.map(({ name }) => name).join(", ");
  const byHand = await approvalByHand(agent);
  if (byHand) return ok(`it will ask before ${names}. ${byHand}`);
  return ok(`it will ask before ${names}; for unattended work, run \`watchmate setup ${agent.id} --approve all\``);
}

async function hook(agent: Agent, context: Context): Promise<Diagnosis | undefined> {
  const state = await hookState(agent, context);
  if (!state) return undefined;
  const { file, commands, wanted, disabledBy } = state;
  const remedy = `Run \`watchmate setup ${agent.id}\`.`;
  if (commands.every((command) => command === undefined))
    return warning(
      "not installed, so your rules do not see what its own auto mode allows",
      `${remedy} The plugin brings its own.`,
    );
  if (disabledBy) return warning(`turned off by ${disabledBy} in ${file}`, "Take that setting out.");
  if (commands.every((command) => command === wanted)) return ok(file);
  const programs = commands.flatMap((command) => [...(command?.split(" hook ")[0] ?? "").matchAll(/'([^']+)'|\S+/g)]);
  const gone = programs
    .map(([word, quoted]) => quoted ?? word)
    .find((word) => word.startsWith("/") && !fs.existsSync(word));
  if (gone) return fault(`${file} runs ${gone}, which is not there`, remedy);
  return warning(`${file} lacks an event, or runs another copy or with other folders`, remedy);
}

async function otherServers(context: Context): Promise<Diagnosis | undefined> {
  const sockets = findProgram("tmux", context.env)
    ? await unwatchedServers(await readProcessTable(context), context)
    : [];
  if (sockets.length === 0) return undefined;
  return warning(
    `not watched: ${sockets.join(", ")}`,
    `To watch them too, list them under tmux_sockets in ${context.configFile}.`,
  );
}

async function logs({ id }: Agent, context: Context): Promise<Diagnosis | undefined> {
  const folder = await logFolder(id, context);
  if (!folder) return undefined;
  const { sessions, warnings } = await findSessions({ agent: id }, context);
  if (warnings[0]) return warning(warnings[0], "Those sessions are left out until this is mended.");
  return sessions.length > 0
    ? ok(`${plural(sessions.length, "session")} in ${folder}`)
    : warning(`no sessions in ${folder}`, "If the agent keeps them elsewhere, set its home variable here too.");
}

async function folders(context: Context): Promise<Diagnosis> {
  await makePrivateFolder(context.stateDir);
  await fs.promises.access(context.stateDir, fs.constants.W_OK);
  const { problems } = await listRequests(context, "pending");
  return problems[0]
    ? warning(problems[0], "Until then, that question is not listed.")
    : ok(`state in ${context.stateDir}, questions in ${context.clarificationsDir}`);
}

/** It sends nothing. What the last tries came to is in the inbox. */
function notices(context: Context): Diagnosis {
  const notifiers = notifiersOf(context);
  const [program] = context.config.notify.run ?? [];
  if (notifiers.length === 0)
    return warning("nobody is notified when an agent waits", `Set notify in ${context.configFile}.`);
  if (program && !canRun(program, context))
    return fault(
      `notify.run names ${program}, which is not a program that can be run`,
      "Install it, or give its whole path.",
    );
  const failing = notifiers.find(({ setting }) =>
    readItems(context).some(({ notices }) => "failure" in (notices?.[setting] ?? {})),
  );
  return failing
    ? fault(`${failing.setting} has failed to deliver a notice`, "See why with `watchmate doctor --notify`.")
    : ok(`they go to ${notifiers.map(({ destination }) => destination).join(" and ")}`);
}

/** The owner's commands run in the home folder. */
function canRun(program: string, { env, home }: Context): boolean {
  const PATH = program.includes("/") ? path.dirname(path.resolve(home, program)) : env.PATH;
  return findProgram(path.basename(program), { PATH }) !== undefined;
}

/** Sends a test through each notifier. */
export async function testNotices(context: Context): Promise<Diagnosis> {
  const notifiers = notifiersOf(context);
  if (notifiers.length === 0) return fault("no notifier is set", `Set notify in ${context.configFile}.`);
  for (const { setting, send } of notifiers) {
    const failure = await send("This is a test from watchmate doctor.");
    if (failure) return fault(`${setting} failed: ${failure}`, `Correct ${setting} in ${context.configFile}.`);
  }
  return ok(`a test was sent to ${notifiers.map(({ destination }) => destination).join(" and ")}`);
}

async function backends(context: Context): Promise<Diagnosis> {
  const { model, asked, reason = "" } = await selectModel(context);
  if (model)
    return ok(`${model.backend} will be used (found: ${usableBackends(context).join(", ")}); logins are not tried`);
  return asked
    ? ok(reason)
    : warning(reason, "Recordings are analysed by rules. For a model, install an agent's CLI or set an API key.");
}

const toolList = z.object({ result: z.object({ tools: z.array(z.unknown()) }) });

async function handshake([program = "", ...args]: readonly string[], context: Context): Promise<Diagnosis> {
  const hello = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "watchmate-doctor", version: "1" },
  };
  const messages = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const { stdout, stderr } = await context.run(program, args, { input, timeoutMs: 60_000 });
  const [listing] = jsonLinesOf(stdout, toolList);
  if (listing) return ok(`the server starts and offers ${plural(listing.result.tools.length, "tool")}`);
  return fault(`the server did not answer: ${clip(oneLine(stderr), 200)}`, "Install watchmate again.");
}
