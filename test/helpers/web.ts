import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { newPairingCode } from "../../src/web/browsers.js";

export const SIZES = {
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
  desk: { viewport: { width: 1280, height: 800 } },
};

/** Runs `watchmate web` in a sandbox. `newCode` stands in for a person at a terminal. */
export async function startWeb(box, wantedPort = 0) {
  const child = box.run(["web", "--port", String(wantedPort), "--json"]);
  box.onDispose(() => child.kill() && child);
  const { url, port, error } = JSON.parse(String(await once(child.stdout, "data")));
  if (!port) throw new Error(`watchmate web did not start: ${error?.message}`);
  const context = await box.context();
  const newCode = () => newPairingCode(context);

  /** One request with exactly these headers, which `fetch` would not allow. */
  async function send(path, { method = "POST", headers = {}, body = "{}" } = {}) {
    const given = Object.entries({ origin: url, "content-type": "application/json", ...headers });
    const sent = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    const request = http.request({ host: "127.0.0.1", port, path, method, headers: sent, agent: false });
    const [response] = await once(request.end(method === "POST" ? body : undefined), "response");
    const said = await text(response);
    const data = said && /json/.test(response.headers["content-type"]) ? JSON.parse(said) : undefined;
    return { status: response.statusCode, headers: response.headers, text: said, data };
  }
  const pairWith = (code) => send("/api/pair", { body: JSON.stringify({ code }) });

  return {
    child,
    url,
    port,
    send,
    newCode,
    pairWith,
    /** A paired client that is no browser. */
    async client() {
      const { token } = (await pairWith(await newCode())).data;
      const headers = { authorization: `Bearer ${token}` };
      const call = (name, body = {}) => send(`/api/${name}`, { headers, body: JSON.stringify(body) });
      return { token, headers, call, items: async () => (await call("board")).data.items };
    },
    /** A paired page in a browser context of its own. */
    async open(browser, options) {
      const page = await browser.newPage(options);
      box.onDispose(() => page.close());
      await page.goto(`${url}/#${await newCode()}`);
      await page.getByText("Live", { exact: true }).waitFor();
      return page;
    },
  };
}
