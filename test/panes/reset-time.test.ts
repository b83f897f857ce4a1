import { expect, test } from "vitest";
import { resetTimeOf } from "../../src/panes/reset-time.js";

const FRIDAY_EVENING = Date.parse("2026-12-25T18:00:00Z");

test.each([
  ["9pm (UTC)", "2026-12-25T21:00:00.000Z"],
  ["3am (Europe/Berlin)", "2026-12-26T02:00:00.000Z"],
  ["12:30am (Asia/Kolkata)", "2026-12-25T19:00:00.000Z"],
  ["11:15 AM PST", "2026-12-25T19:15:00.000Z"],
  ["17:00 GMT+1", "2026-12-26T16:00:00.000Z"],
  ["6pm (UTC)", "2026-12-25T18:00:00.000Z"],
  ["Mon 9am (UTC)", "2026-12-28T09:00:00.000Z"],
  ["Jan 2, 3pm (America/New_York)", "2027-01-02T20:00:00.000Z"],
  ["Jul 3rd, 2027 7:40 AM (Europe/London)", "2027-07-03T06:40:00.000Z"],
  ["2 hours 5 minutes", "2026-12-25T20:05:00.000Z"],
  ["1h2m3s", "2026-12-25T19:02:03.000Z"],
  ["2026-12-26T01:00:00Z", "2026-12-26T01:00:00.000Z"],
  ["5:15pm (UTC)", "2026-12-25T17:15:00.000Z"],
  ["12:50am (Asia/Dubai)", "2026-12-25T20:50:00.000Z"],
  ["11:50pm (Asia/Bangkok)", "2026-12-25T16:50:00.000Z"],
  ["tomorrow at 7pm UTC", "2026-12-26T19:00:00.000Z"],
  ["01-02 09:25:00 UTC", "2027-01-02T09:25:00.000Z"],
  ["2027-01-01 at 00:00 UTC", "2027-01-01T00:00:00.000Z"],
  ["2026-12-26 09:00:00 +0800", "2026-12-26T01:00:00.000Z"],
  ["4 January 2027 at 02:00 CET", "2027-01-04T01:00:00.000Z"],
  ["1 week", "2027-01-01T18:00:00.000Z"],
  ["250ms", "2026-12-25T18:00:00.250Z"],
  ["9pm (Nowhere/Land)", undefined],
  ["99999999999 days", undefined],
  ["soon", undefined],
])("%s", (words, time) => expect(resetTimeOf(words, FRIDAY_EVENING)).toBe(time));

test("a time without a zone is this machine's", () => {
  const reset = new Date(resetTimeOf("7:40 AM", FRIDAY_EVENING));
  expect([reset.getHours(), reset.getMinutes()]).toEqual([7, 40]);
});
