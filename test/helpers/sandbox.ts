import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { paneContext } from "../../src/channels/context.js";
import { createContext, createHost } from "../../src/core/context.js";
import { BACKEND_NAMES } from "../../src/llm/backends/names.js";

/** Tests, benchmarks and the demo all run from the project's root. */
export const cli = path.resolve("dist/cli.js");

/**
 * A throw-away HOME with a private tmux socket, and ways to run the built product in it.
 * Its PATH holds only `bin` and links to the few programs that tests need, so no agent of this machine can be found.
 */
export function createSandbox(extraEnv = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "wm-")));
  const bin = path.join(home, "bin");
  fs.mkdirSync(bin);
  fs.symlinkSync(process.execPath, path.join(bin, "node"));
  for (const [name, file] of systemPrograms) fs.symlinkSync(file, path.join(bin, name));
  const env = {
    HOME: home,
    PATH: bin,
    WATCHMATE_STATE_DIR: path.join(home, "state"),
    WATCHMATE_CLARIFICATIONS_DIR: path.join(home, "clarifications"),
    WATCHMATE_TMUX_SOCKET: path.join(home, "tmux.sock"),
    ZELLIJ_SOCKET_DIR: path.join(home, "zellij"),
    WATCHMATE_BACKEND: "rules",
    ...extraEnv,
  };
  const cleanups = [];

  /** Runs the command line. The result has `exitCode`, `stdout` and `stderr`, and is also the running process. */
  const run = (args, options = {}) =>
    execa(process.execPath, [cli, ...args], {
      cwd: home,
      reject: false,
      extendEnv: false,
      ...options,
      env: { ...env, ...options.env },
    });

  const write = (name, content) => {
    const file = path.resolve(home, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return file;
  };

  return {
    home,
    bin,
    env,
    run,
    write,
    writeConfig: (yaml) => write(".config/watchmate/config.yaml", yaml),
    onDispose: (cleanup) => cleanups.push(cleanup),

    /** A tool's data, through `watchmate call --json`. A failure throws with the message. */
    async call(tool, args = {}, options = {}) {
      const { exitCode, stdout, stderr } = await run(["call", tool, JSON.stringify(args), "--json"], options);
      if (exitCode !== 0) throw new Error(stderr);
      return JSON.parse(stdout);
    },

    /** A real MCP client on a new server process. */
    async connect({ args = [], env: moreEnv = {}, name = "test", capabilities = {}, cwd = home } = {}) {
      const transport = new StdioClientTransport({
        command: process.execPath,
        args: [cli, "serve", ...args],
        env: { ...env, ...moreEnv },
        cwd,
      });
      const client = new Client({ name, version: "1" }, { capabilities });
      await client.connect(transport);
      cleanups.push(() => client.close());
      const tool = async (toolName, toolArgs = {}, { meta, ...options } = {}) => {
        const result = await client.callTool({ name: toolName, arguments: toolArgs, _meta: meta }, undefined, options);
        return { failed: result.isError === true, text: result.content.map((part) => part.text).join("\n") };
      };
      return { client, pid: transport.pid, tool };
    },

    /** A context in this process, for calling the source directly. Each has a host of its own. */
    async context(call = {}, hostOptions = {}) {
      const host = createHost({
        backendNames: BACKEND_NAMES,
        cwd: home,
        ...hostOptions,
        env: { ...env, ...hostOptions.env },
      });
      cleanups.push(host.close);
      return createContext(host, call);
    },

    /** The same, for calling the panes domain directly. */
    async paneContext(...args) {
      return paneContext(await this.context(...args));
    },

    /** Runs tmux on the private server, which is ended with the sandbox. */
    async tmux(...args) {
      const socket = ["-u", "-f", "/dev/null", "-S", env.WATCHMATE_TMUX_SOCKET];
      const options = { env: { ...env, LANG: "C.UTF-8", SHELL: "/bin/sh" }, extendEnv: false, cwd: home };
      return (await execa("tmux", [...socket, ...args], options)).stdout;
    },

    async dispose() {
      for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
      const socket = path.join(home, "tmux.sock");
      if (fs.existsSync(socket)) await execa("tmux", ["-S", socket, "kill-server"], { reject: false });
      // A shell that is hung up on still writes its history. Only the asynchronous form looks at the folder again.
      await fs.promises.rm(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

const systemPrograms =
  "tmux sh bash cat sleep stty ps env printf true ls touch rm mkdir mkfifo head tail grep sed uname dirname git lsof"
    .split(" ")
    .flatMap((name) => {
      const file = (process.env.PATH ?? "")
        .split(path.delimiter)
        .map((folder) => path.resolve(folder, name))
        .find(fs.existsSync);
      return file ? [[name, file]] : [];
    });
