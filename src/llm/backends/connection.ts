import { Agent, type Dispatcher, ProxyAgent, type RequestInit, fetch as send } from "undici";
import type { Environment } from "../../system/process.js";

/**
 * A `fetch` that goes through the environment's proxy and has no timeout of its own. Node's own ignores the proxy, and
 * hangs up after 300 s without headers, which a local model can take to read a prompt.
 */
export function openConnection(env: Environment): { fetch: typeof fetch; close: () => Promise<unknown> } {
  const opened: Dispatcher[] = [];
  const patientFetch = (url: string, init: RequestInit) => {
    const uri = proxyFor(new URL(url), env);
    const route = uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Agent();
    opened.push(route);
    const dispatcher = route.compose(
      (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
    );
    return send(url, { ...init, dispatcher });
  };
  // The providers' libraries pass a URL as text, and the two sets of types differ in details that they do not use.
  return {
    fetch: patientFetch as unknown as typeof fetch,
    close: () => Promise.all(opened.map((each) => each.destroy())),
  };
}

/** The proxy by the usual variables. A server on this machine is always reached directly. */
export function proxyFor({ protocol, hostname, port }: URL, env: Environment): string | undefined {
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
  const secure = protocol === "https:";
  const proxy = variable(secure ? "https_proxy" : "http_proxy") || variable("all_proxy");
  if (!proxy || /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(hostname)) return undefined;
  const names = [`.${hostname}`, `.${hostname}:${port || (secure ? 443 : 80)}`];
  const exempt = (
    variable("no_proxy")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? []
  ).some((entry) => entry === "*" || names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, "."))));
  if (exempt) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}
