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
  ["9pm (Nowhere/Land)", undefined],
  ["99999999999 days", undefined],
  ["soon", undefined],
])("%s", (words, time) => expect(resetTimeOf(words, FRIDAY_EVENING)).toBe(time));

test("a time without a zone is this machine's", () => {
  const reset = new Date(resetTimeOf("7:40 AM", FRIDAY_EVENING));
  expect([reset.getHours(), reset.getMinutes()]).toEqual([7, 40]);
});
