import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, test } from "vitest";
import { readAudit } from "../../src/store/audit-history.js";
import { newPairingCode, pairingState } from "../../src/web/browsers.js";
import { asks, IDLE, night, WORKING } from "../helpers/night.js";
import { screen } from "../helpers/screens.js";
import { startWeb } from "../helpers/web.js";

const ROUTES = "board approve deny reply clarify message activity checkpoints changes undo".split(" ");
const GET = { method: "GET" };

async function served(t, config) {
  const world = night(t, config);
  return { ...world, web: await startWeb(world.box) };
}

async function firstItem(t, client) {
  await t.expect.poll(client.items).not.toEqual([]);
  const [{ id, content_id }] = await client.items();
  return { id, content_id };
}

describe.concurrent("who gets in", () => {
  test("a code works once, only while it is the newest and fresh, and the disk has only hashes", async (t) => {
    const { box, web } = await served(t);
    const old = await newPairingCode(await box.context({}, { now: () => Date.now() - 301_000 }));
    t.expect((await web.pairWith(old)).status).toBe(401);
    const [replaced, code] = [await web.newCode(), await web.newCode()];
    t.expect((await web.pairWith(replaced)).status).toBe(401);
    const tries = await Promise.all([code, code, code, code].map(web.pairWith));
    t.expect(tries.map(({ status }) => status).sort()).toEqual([200, 401, 401, 401]);
    const { data, headers } = tries.find(({ status }) => status === 200);
    t.expect(headers["set-cookie"]).toBeUndefined();
    const stored = fs
      .readdirSync(box.env.WATCHMATE_STATE_DIR, { recursive: true })
      .map((name) => path.join(box.env.WATCHMATE_STATE_DIR, name))
      .map((file) => (fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? file + fs.readFileSync(file) : ""))
      .join();
    t.expect(stored).toContain("pairedAt");
    for (const secret of [code, data.token]) t.expect(stored).not.toContain(secret.slice(-24));
  });

  test("every call needs a token, the right Host and the right Origin", async (t) => {
    const { web } = await served(t, "web: { url: https://Box.example/ }");
    const { headers } = await web.client();
    for (const route of ROUTES) t.expect((await web.send(`/api/${route}`)).status).toBe(401);
    const statusWith = async (more) => (await web.send("/api/board", { headers: { ...headers, ...more } })).status;
    t.expect(await statusWith({ host: "box.example", origin: "https://box.example" })).toBe(200);
    for (const origin of [undefined, "null", "http://127.0.0.1:3000", "http://box.example", "https://box.example.test"])
      t.expect(await statusWith({ origin })).toBe(403);
    for (const host of ["other.example", `other.example:${web.port}`, "127.0.0.1:1"])
      t.expect([await statusWith({ host }), (await web.send("/", { ...GET, headers: { host } })).status]).toEqual([
        403, 403,
      ]);
    t.expect(await statusWith({ "content-type": "text/plain" })).toBe(400);
    t.expect((await web.send("/api/deny", { headers, body: `"${"x".repeat(300_000)}"` })).status).toBe(413);
    t.expect((await web.send("/../cli.js", GET)).status).toBe(404);
    t.expect((await web.send("/", GET)).headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
  });

  test("ten wrong tries stop pairing for a while, and do not lock out a paired browser", async (t) => {
    const { web } = await served(t);
    const client = await web.client();
    const tries = await Promise.all(Array.from({ length: 14 }, (_, at) => web.pairWith(`wrong${at}`)));
    t.expect(tries.filter(({ status }) => status === 401)).toHaveLength(10);
    t.expect((await web.pairWith(await web.newCode())).status).toBe(429);
    t.expect((await client.call("board")).status).toBe(200);
  });

  test("a browser is listed, and revoking it ends even the call in which it waits", async (t) => {
    const { box, web } = await served(t);
    const [first, second] = [await web.client(), await web.client()];
    const waiting = first.call("board", { after: (await first.call("board")).data.version });
    const { browsers } = JSON.parse((await box.run(["web", "browsers", "--json"])).stdout);
    t.expect((await box.run(["web", "revoke", browsers[0].id])).stdout).toContain("Revoked");
    t.expect([(await waiting).status, (await second.call("board")).status]).toEqual([401, 200]);
    t.expect((await box.run(["web", "revoke", "nothing"])).stderr).toContain("No browser");
    const code = await web.newCode();
    await box.run(["web", "revoke", "all"]);
    t.expect([(await second.call("board")).status, (await web.pairWith(code)).status]).toEqual([401, 401]);
  });

  test("the stored records of version 1 open", async (t) => {
    const { box } = night(t);
    fs.cpSync("test/fixtures/state/v1", box.env.WATCHMATE_STATE_DIR, { recursive: true });
    t.expect((await box.run(["web", "pair"])).stderr).toContain("not being served");
    t.expect((await box.run(["web", "browsers"])).stdout).toMatch(/3fa9c1 +Safari on iPhone/);
    t.expect(pairingState("stored_code", await box.context({}, { now: () => 1_796_108_401_000 }))).toBe("open");
    const web = await startWeb(box);
    t.expect((await web.send("/api/board", { headers: { authorization: "Bearer stored_token" } })).status).toBe(200);
  });

  test("a bad port, a busy port and a bad address are named", async (t) => {
    const { box, web } = await served(t);
    t.expect((await box.run(["web", "--port", "70000"])).stderr).toContain("--port must be");
    t.expect((await box.run(["web", "--port", String(web.port)])).stderr).toContain("is in use");
    t.expect(await box.run(["web", "revok"])).toMatchObject({ exitCode: 2 });
    for (const url of ["http://box.example", "https://box.example/watchmate", "box.example"]) {
      box.writeConfig(`web: { url: "${url}" }`);
      t.expect((await box.run(["web"])).stderr).toMatch(/web\.url.*no path/);
    }
  });
});

describe.concurrent("answers", () => {
  test("a yes passes the policy once, with a checkpoint and the browser's name in the log", async (t) => {
    const { box, pane, web } = await served(t);
    const { received } = await pane(asks("git push --force"), ["1", WORKING]);
    const client = await web.client();
    const item = await firstItem(t, client);
    t.expect((await client.call("approve", { ...item, content_id: "00" })).data.error.code).toBe("stale_dialog");
    t.expect((await client.call("reply", { ...item, answers: ["1"] })).status).toBe(400);
    const tries = await Promise.all([client.call("approve", item), client.call("approve", item)]);
    t.expect([tries.map(({ status }) => status).sort(), received()]).toEqual([[200, 409], "1"]);
    const { entries } = await readAudit(await box.context());
    t.expect(entries.find(({ outcome }) => outcome === "answered")).toMatchObject({
      by: "owner",
      checkpoint: t.expect.any(String),
      caller: { surface: "web", client: t.expect.stringMatching(/^browser \w{6}$/) },
    });
  });

  test("a yes for once does not trust a folder for good", async (t) => {
    const { pane, web } = await served(t);
    const { received } = await pane(screen("claude/trust-80x24"));
    const client = await web.client();
    t.expect((await client.call("approve", await firstItem(t, client))).data.error.code).toBe("lasting");
    t.expect([received(), await client.items()]).toMatchObject(["", [{ lasting: "Yes, I trust this folder" }]]);
  });

  test("a message goes to no shell, whatever policy.shells allows", async (t) => {
    const { box, pane, web } = await served(t, "policy: { shells: true }");
    const agent = await pane(screen("claude/idle-bash-mode-80x24"));
    const client = await web.client();
    const [{ key }] = (await client.call("board")).data.agents;
    t.expect((await client.call("message", { key, text: "touch typed" })).data.error.code).toBe("shell");
    await box.tmux("respawn-pane", "-k", "-t", agent.pane, "sh");
    t.expect((await client.call("message", { key, text: "touch typed" })).data.error.message).toContain("has ended");
    t.expect([agent.received(), await box.tmux("capture-pane", "-p", "-t", agent.pane)].join()).not.toContain("touch");
  });

  test("an excluded session is not shown, and a broken config is, until it is mended", async (t) => {
    const { box, pane, web, configure } = await served(t);
    await pane(asks("./a.sh"));
    const client = await web.client();
    const item = await firstItem(t, client);
    const board = async () => (await client.call("board")).data;
    box.writeConfig("rulez: []");
    await t.expect.poll(board).toMatchObject({ items: [], warning: t.expect.stringContaining("rulez") });
    t.expect((await client.call("approve", item)).data.error.code).toBe("config");
    configure('exclude_sessions: ["replay*"]');
    await t.expect.poll(board).not.toHaveProperty("warning");
    t.expect(await board()).toMatchObject({ items: [], agents: [] });
    t.expect((await client.call("approve", item)).status).toBe(404);
  });
});

test("no request brings the server down, fails inside it, or gets in without a token", async (t) => {
  const { pane, web } = await served(t);
  const { received } = await pane(asks("./a.sh"), ["1", IDLE]);
  const client = await web.client();
  const { id } = await firstItem(t, client);
  const odd = fc.constantFrom(
    id,
    "00",
    "/",
    "/\0",
    "/a/../..",
    "../../x",
    "__proto__",
    "",
    "\ud800",
    `/${"x".repeat(4000)}`,
  );
  const text = fc.oneof(odd, fc.string({ unit: "binary" }));
  const value = fc.oneof({ arbitrary: text, weight: 4 }, fc.jsonValue());
  const item = { id: fc.oneof(fc.constant(id), value), content_id: fc.oneof(fc.constant("00"), value) };
  const shapes = {
    approve: item,
    deny: { ...item, message: value },
    reply: { ...item, answers: fc.array(value, { maxLength: 2 }) },
    clarify: { ...item, responses: fc.array(fc.record({ question_id: value, answer: value }), { maxLength: 2 }) },
    message: { key: value, text: value },
    activity: { hours: value },
    checkpoints: { cwd: value },
    changes: { id: value },
    undo: { id: value, plan_id: value },
  };
  const nearlyRight = Object.entries(shapes).map(([name, shape]) =>
    fc.tuple(fc.constant(`/api/${name}`), fc.record(shape).map(JSON.stringify)),
  );
  const names = fc.constantFrom(...ROUTES, "constructor", "__proto__", "%", "", "../main.js");
  const anything = fc.tuple(
    fc.oneof(
      names.map((name) => `/api/${name}`),
      fc.webPath().map((each) => `/${each}`),
    ),
    fc.oneof(fc.json(), fc.uint8Array().map(Buffer.from)),
  );
  const method = fc.constantFrom("POST", "POST", "POST", "POST", "GET", "PUT", "OPTIONS");
  const stranger = fc.constantFrom(undefined, "Bearer", "Bearer __proto__", client.token, `Bearer ${client.token}0`);
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(anything, anything, ...nearlyRight),
      method,
      stranger,
      async ([url, body], method, authorization) => {
        const paired = await web.send(url, { method, body, headers: client.headers });
        t.expect([200, 400, 404, 409], paired.text).toContain(paired.status);
        const other = await web.send(url, { method, body, headers: { authorization } });
        if (url.startsWith("/api/")) t.expect([401, 404, 429]).toContain(other.status);
      },
    ),
  );
  t.expect([received(), await client.items()]).toMatchObject(["", [{ id }]]);
});
