import fc from "fast-check";
import { expect, test } from "vitest";
import { turnErrorOf } from "../../../src/agents/kit/turn-error.js";
import { resetTimeOf } from "../../../src/panes/reset-time.js";

test.each([
  ["You've hit your session limit · resets 9pm (Europe/Berlin) · /upgrade", "9pm (Europe/Berlin)"],
  ["You've hit your weekly limit · resets Mon 9am", "Mon 9am"],
  ["You’ve hit your usage limit. Buy credits or try again at Jan 3rd, 2027 7:40 AM.", "Jan 3rd, 2027 7:40 AM"],
  ["Please wait for your rate limit to reset in 2 hours 15 minutes or switch to auto model.", "2 hours 15 minutes"],
  ["Wait for your weekly limit to reset on April 20, 2027 at 2:00 AM or switch", "April 20, 2027 at 2:00 AM"],
  ["Quota exhausted. The quota will reset at 01-02 09:25:00 UTC. Please retry after that.", "01-02 09:25:00 UTC"],
  ["You have hit your ChatGPT usage limit (plus plan). Try again in ~143 min.", "143 min"],
  ["You have reached your 5-hour ClinePass limit. It resets in 2h 10m, please try again later.", "2h 10m"],
  ["Daily free limit reached on model coder. Try again in 5h 3m", "5h 3m"],
  ["Quota exceeded for metric: requests, limit: 20. Please retry in 948.6016s.", "948.6016s"],
  ["Usage limit reached for all Pro models. Access resets at 3:10 PM GMT+1. /stats", "3:10 PM GMT+1"],
  [
    "You have reached your API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.",
    "2027-01-01 at 00:00 UTC",
  ],
  ['429: {"message":"Slow down. Please try again in 7m12.5s.","type":"tokens"}', "7m12.5s"],
  ['{"status":"RESOURCE_EXHAUSTED","retryDelay":"34s"}', "34s"],
  ['{"type":"usage_limit_reached","resets_in_seconds":5400}', "5400s"],
  ["Claude AI usage limit reached|1798761600", "2027-01-01T00:00:00.000Z"],
  ["Rate limited, retry 2 of 5", undefined],
  ["exceeded retry limit, last status: 429", undefined],
])("a limit: %s", (message, resetsAt) => {
  expect(turnErrorOf(message, false)).toMatchObject({ kind: "rate_limit", transient: false, resetsAt });
});

test.each([
  "API Error: 500 Internal server error. If it persists, check your inference gateway (127.0.0.1:8787).",
  "API Error: Repeated 529 Overloaded errors.",
  "unexpected status 502: nothing, url: http://127.0.0.1:429/v1/responses",
  '[API Error: {"error":{"code":503,"message":"Try later."}}]',
  "We’re currently experiencing high demand, which may cause temporary errors.",
  "stream disconnected before completion: stream closed before response.completed",
  "[API Error: Connection error. (cause: fetch failed)]",
  "Unable to connect to API (ECONNRESET)",
  "Request timed out",
  "Error: 408",
  'Error: Retry failed after 3 attempts: 500: {"message":"Something broke"}',
  "Error: terminated",
])("worth another try: %s", (message) => {
  expect(turnErrorOf(message, false)).toMatchObject({ kind: "api_error", transient: true });
});

test.each([
  "Please run /login · API Error: 401 OAuth access token is invalid.",
  "unexpected status 403 Forbidden: connection refused by the proxy",
  "Credit balance too low",
  "API Error: 400 timeout must be at most 500",
  "Error: 500: the prompt is too long",
  "stream disconnected before completion: Your input exceeds the context window of this model.",
  "Context limit reached · /compact or /clear to continue",
  "Unable to connect to API: self-signed certificate",
  "The reply stopped after 500 tokens",
  "The turn failed",
])("not worth another try: %s", (message) => {
  expect(turnErrorOf(message, false)).toMatchObject({ kind: "api_error", transient: false });
});

test("any words give a valid time or none", () => {
  const word = fc.constantFrom(
    ..."resets retry at in 9pm 99:99 13-45 0 1e9 Jan 31 (UTC) (A/b) +0800 IST h ms ,".split(" "),
  );
  fc.assert(
    fc.property(fc.array(word), (words) => {
      const time = resetTimeOf(turnErrorOf(`try again in ${words.join(" ")}`, false).resetsAt, Date.UTC(2027, 0));
      expect(time === undefined || Number.isFinite(Date.parse(time))).toBe(true);
    }),
  );
});
