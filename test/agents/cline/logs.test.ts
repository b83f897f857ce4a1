import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { logs } from "../../../src/agents/cline/logs/index.js";
import { callOf } from "../../../src/agents/cline/logs/tools.js";
import { sessionsAt } from "../../../src/sessions/discovery/catalog.js";
import { sessionOfAgent, turnOf } from "../../../src/sessions/index.js";
import { fuzzRecords } from "../../helpers/log-fuzz.js";
import { screen } from "../../helpers/screens.js";
import { verdictOf } from "../../helpers/verdict.js";
import { logHome } from "../../sessions/logs.js";

const ID = "1798215461171_jolag";
const CWD = "/home/dev/shop";
const read = (ending) => JSON.parse(fs.readFileSync(`test/agents/cline/logs/${ID}${ending}`, "utf8"));
const [MANIFEST, LOG] = [read(".json"), read(".messages.json")];
const OPEN = { ended_at: undefined, pid: process.pid, status: "idle" };
const UNTIL_REMOVAL = LOG.messages.slice(0, -4);

const newHome = () => logHome({ cwd: CWD, nowMs: Date.parse("2026-12-25T17:00:00Z") });
function save(home, manifest = {}, messages = LOG.messages, id = ID) {
  home.write(`.cline/data/sessions/${id}/${id}.json`, JSON.stringify({ ...MANIFEST, ...manifest }));
  const log = { ...LOG, sessionId: id, messages };
  return home.write(`.cline/data/sessions/${id}/${id}.messages.json`, JSON.stringify(log, null, 2));
}

test("a real session is listed, read and searched, also outside its folder", async () => {
  const home = await newHome();
  const file = save(home);
  expect((await home.data("list_sessions")).sessions).toMatchObject([
    { id: ID, agent: "cline", cwd: CWD, title: expect.stringMatching(/^Add coupon codes/) },
  ]);
  const said = await home.read(ID);
  expect(said.filter((line) => line.startsWith("user"))).toEqual([
    "user: Add coupon codes to checkout. Keep money in integer cents and add no new dependencies.",
    "user: Now run the tests",
    "user: Clean up the old test folder",
    "user: Leave the tests. What is still open?",
  ]);
  expect(await home.read(home.write("copy.json", fs.readFileSync(file)))).toEqual(said);
  const sorted = JSON.stringify(Object.fromEntries(Object.entries(LOG).sort()), null, 2);
  expect(await home.read(home.write("sorted.json", sorted))).toEqual(said);
  expect(await home.text("search_sessions", { query: "redemption" })).toContain("per-customer redemption limits");
  const context = await home.text("extract_session_context", { session: ID });
  for (const part of ["src/coupons.js", "node --test test/cart.test.js"]) expect(context).toContain(part);
});

test.each([
  [
    "a call waits",
    { ...OPEN, status: "pending" },
    UNTIL_REMOVAL,
    { running: true, pending: [{ subject: "rm -rf test" }] },
  ],
  ["a prompt is not logged yet", { ...OPEN, status: "running" }, LOG.messages, { running: true, ended: undefined }],
  ["it was interrupted", OPEN, LOG.messages.slice(0, -1), { running: false, ended: "interrupted" }],
  ["it was killed", { ...OPEN, status: "pending", pid: 2 ** 30 }, UNTIL_REMOVAL, { running: false, pending: [] }],
  ["it has finished", OPEN, LOG.messages, { running: false, ended: "finished" }],
  [
    "it failed",
    OPEN,
    [...LOG.messages.slice(0, -1), { role: "assistant", content: "Bad key.", metadata: { displayRole: "error" } }],
    { ended: "failed", error: "Bad key." },
  ],
])("the turn when %s", async (_, manifest, messages, wanted) => {
  const home = await newHome();
  const [session] = await sessionsAt(save(home, manifest, messages), home.host);
  expect(await turnOf(session, home.host)).toMatchObject(wanted);
});

test("a pane's session is found by its process, or in the daemon by its title, and never guessed", async () => {
  const home = await newHome();
  save(home, OPEN);
  save(home, { ...OPEN, pid: process.ppid }, UNTIL_REMOVAL, "1798215461999_other");
  const found = async (running) => (await sessionOfAgent({ agent: "cline", cwd: CWD, ...running }, home.host))?.id;
  expect(await found({ pid: process.pid, title: "Cline" })).toBe(ID);
  expect(await found({ title: "> Clean up the old test folder" })).toBe("1798215461999_other");
  expect(await found({ title: "> Leave the tests. What..." })).toBe(ID);
  for (const title of ["Cline", "> Clean up", "> Something else"]) expect(await found({ title })).toBeUndefined();
});

test("no command of a call hides a later one, since each has a shell of its own", () => {
  const riskOf = (...commands) => {
    const { call } = callOf({ id: "1", name: "run_commands", input: { commands } });
    const log = { session: "s", running: true, logs_pending: true, updated_ms: 0, pending: [call] };
    const shown = screen("cline/perm-shell-80x24", ["mkdir -p build && touch build/stamp", "pwd"]);
    const { dialog } = verdictOf({ ...shown, cwd: CWD, log });
    expect(dialog.subject).toContain(commands.at(-1));
    return dialog;
  };
  expect(riskOf("pwd", "git status")).toMatchObject({ subject: "pwd\ngit status", routine: true });
  const piece = fc.constantFrom(
    "echo ",
    "cat ",
    "'",
    '"',
    "\\",
    "<<E",
    "#",
    "\n",
    "$(",
    "`",
    " ",
    "x",
    "|",
    "&&",
    "(",
    ")",
  );
  const command = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(command, command, (before, after) => {
      expect(riskOf("pwd", before, "rm -rf ~/notes", after)).toMatchObject({ routine: false });
    }),
    {
      examples: [
        ["echo '", "echo '"],
        ["cat <<E", "E"],
        ["echo \\", "x"],
      ],
    },
  );
});

test("any value anywhere in a message is survived", () => fuzzRecords(logs, LOG.messages));
