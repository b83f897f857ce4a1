import { redact } from "../text/redact.js";
import { type RiskFinding, SECRETS, unknown } from "./finding.js";

/** Where a cloud machine gets its credentials. */
const METADATA_HOST = /^(?:169\.254\.|metadata(?:\.google\.internal)?$|100\.100\.100\.200$|\[fd00:ec2:)/;

/** No fetch is routine: an address can carry data out, and a page can carry instructions in. */
export function judgeUrl(url: string): RiskFinding {
  const name = hostOf(url);
  const leaks = METADATA_HOST.test(name) || url.startsWith("file:") || (!isLocalHost(name) && redact(url) !== url);
  return {
    ...(leaks ? SECRETS : unknown(`fetches from ${name || "an unknown host"}`)),
    subject: { kind: "fetch", name },
  };
}

/** Empty when the address cannot be parsed, or when programs disagree on its host. */
export function hostOf(url: string): string {
  const whole = /^[a-z][\w+.-]*:\/\//i.test(url) ? url : `https://${url}`;
  return URL.canParse(whole) && !url.includes("\\") ? new URL(whole).hostname.replace(/\.$/, "") : "";
}

export function isLocalHost(host: string): boolean {
  return /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(host);
}
