import { once } from "node:events";
import http from "node:http";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { notifiersOf } from "../../src/inbox/notifiers.js";
import { findProgram } from "../../src/system/programs.js";
import { asks, night } from "../helpers/night.js";

const program = findProgram("ntfy", process.env);
const skipped = !program && !process.env.WATCHMATE_TEST_EVERYTHING;
if (skipped) console.warn("The tests with a real ntfy server are skipped: there is no ntfy on PATH.");

async function listening(handler) {
  const server = http.createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { host: `127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

async function startNtfy(box, settings = "") {
  const { host, close } = await listening();
  close();
  const config = box.write("ntfy.yml", `listen-http: "${host}"\n${settings}`);
  const ntfy = (command, args, env) =>
    execa(program, [command, "--config", config, ...args], {
      env: { ...box.env, ...env },
      extendEnv: false,
      reject: false,
    });
  const child = ntfy("serve", []);
  box.onDispose(() => child.kill() && child);
  await expect.poll(async () => (await fetch(`http://${host}/v1/health`)).ok).toBe(true);
  return { host, ntfy };
}

describe.skipIf(skipped)("with the real ntfy server", () => {
  test("a notice arrives as text, masked, with a link to its item", async (t) => {
    const { box, pane, start, inbox } = night(t);
    const { host } = await startNtfy(box);
    box.writeConfig(`notify: { ntfy: "http://${host}/night" }\nweb: { url: https://box.example }`);
    await pane(asks(`./größe.sh '{{.x}}' ghp_${"a1B2".repeat(9)}`));
    const { printed } = start();
    const messages = async () =>
      (await (await fetch(`http://${host}/night/json?poll=1`)).text()).split("\n").filter(Boolean).map(JSON.parse);
    await expect.poll(messages).toHaveLength(1);
    const [{ id }] = await inbox();
    expect(await messages()).toMatchObject([
      {
        title: "watchmate",
        click: `https://box.example/#item/${id}`,
        message: expect.stringContaining("./größe.sh '{{.x}}' [REDACTED]"),
      },
    ]);
    expect(printed()).toContain(`Notices go to ${host}.`);
    await box.run(["doctor", "--notify"]);
    expect((await messages())[1].message).toContain("This is a test");
  });

  test("a login in the address is used, and a wrong one is named without being shown", async (t) => {
    const { box } = night(t);
    const { host, ntfy } = await startNtfy(box, `auth-file: ${box.home}/users.db\nauth-default-access: deny-all`);
    await ntfy("user", ["add", "--role=admin", "owner"], { NTFY_PASSWORD: "p@ss word" });
    const sendAs = async (login) => {
      box.writeConfig(`notify: { ntfy: "http://${login}@${host}/night" }`);
      return notifiersOf(await box.context())[0].send("Hello");
    };
    expect(await sendAs("owner:p%40ss%20word")).toBeUndefined();
    expect(await sendAs("owner:mistaken")).toBe("HTTP 401, unauthorized");
  });
});

test("another kind of server, or none, is no delivery, and an address needs a topic", async (t) => {
  const { box } = night(t);
  const { host, close } = await listening((_, response) => response.end("<h1>Welcome</h1>"));
  box.writeConfig(`notify: { ntfy: "http://${host}/night" }`);
  const [{ send }] = notifiersOf(await box.context());
  expect(await send("Hello")).toContain("not that of an ntfy server");
  close();
  expect(await send("Hello")).toContain("ECONNREFUSED");
  box.writeConfig("notify: { ntfy: https://ntfy.example }");
  await expect(box.context()).rejects.toThrow("must be the address of a topic");
});
