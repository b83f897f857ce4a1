import { randomBytes } from "node:crypto";
import type { Context } from "../core/context.js";
import { WatchmateError } from "../text/errors.js";
import { oneLine } from "../text/format.js";
import { MAX_FILE_BYTES, readResponse, writeProtocolFile } from "./files.js";
import { prepareFolder } from "./folder.js";
import { type Pair, pathOf, readPair } from "./pair.js";
import type { Asker, AskerSituation, Question } from "./request.js";
import { fieldsOf, livePlace, readShelf, setResponseAside, shelve, withAgentLock } from "./store.js";

export type NewQuestion = Pick<Question, "text"> & { [Key in keyof Question]?: Question[Key] | undefined };

export interface Ask extends AskerSituation, Asker {
  agent_id?: string | undefined;
  questions: readonly NewQuestion[];
  expires_in_seconds?: number | undefined;
}

/** The archive adds a status to a question file, which must still be readable then. */
const MAX_NEEDED_BYTES = MAX_FILE_BYTES - 1024;

/** Opens a request, adds to the agent's open one, or finds the one that already holds these questions. */
export async function ask(given: Ask, context: Context): Promise<{ pair: Pair; added: Question[] }> {
  await prepareFolder(context.clarificationsDir);
  const { agent_id = `agent-${randomBytes(4).toString("hex")}`, questions, expires_in_seconds, ...about } = given;
  const place = livePlace(context, agent_id);
  return withAgentLock(context, agent_id, async () => {
    const live = await readPair(place, context.now());
    const waiting = (await readShelf(context, "uncollected")).pairs.filter(
      ({ request }) => request.agent_id === agent_id,
    );
    const same = [...(live ? [live] : []), ...waiting].find(({ request }) =>
      questions.every((question) => holds(request.questions, question)),
    );
    if (same) return { pair: same, added: [] };

    const open = live?.request.status === "pending" ? live : undefined;
    if (live && !open) await shelve(live, "uncollected", live.request.status);
    if (!open) await setResponseAside(place);

    const earlier = open?.request.questions ?? [];
    const added = withIds(
      questions.filter((question) => !holds(earlier, question)),
      earlier,
      open ? await idsInResponse(open) : [],
    );
    const lifeMs = 1000 * (expires_in_seconds ?? context.config.clarifications.expire_minutes * 60);
    const expiresMs = Math.max(context.now() + lifeMs, Date.parse(open?.request.expires_at ?? "") || 0);
    const start = { agent_id, timestamp: new Date(context.now()).toISOString(), blocked_at: "", reason: "" };
    const fields = {
      request_id: open?.request.request_id ?? `req-${randomBytes(5).toString("hex")}`,
      ...(open ? fieldsOf(open) : start),
      ...Object.fromEntries(Object.entries(about).filter(([, value]) => value !== undefined)),
      expires_at: new Date(expiresMs).toISOString(),
      questions: [...earlier, ...added].map((question) => ({ ...question, context: question.context ?? "" })),
    };
    if (open?.strayResponse && !open.needed.data.format_version) await setResponseAside(place);
    await writeProtocolFile(pathOf(place, "needed"), fields, MAX_NEEDED_BYTES);
    const pair = await readPair(place, context.now());
    if (!pair)
      throw new WatchmateError(
        "not_found",
        `${pathOf(place, "needed")} was removed as soon as it was written.`,
        "Ask again.",
      );
    return { pair, added };
  });
}

/** The same words with other options or another context are another question. Leaving either out repeats the question. */
function holds(asked: readonly Question[], { text, options, context }: NewQuestion): boolean {
  return asked.some(
    (each) =>
      oneLine(each.text) === oneLine(text) &&
      (!options?.length || JSON.stringify(each.options) === JSON.stringify(options)) &&
      (!context || oneLine(each.context ?? "") === oneLine(context)),
  );
}

async function idsInResponse({ place, strayResponse }: Pair): Promise<string[]> {
  const response = strayResponse ? undefined : await readResponse(pathOf(place, "response"));
  return response?.data.responses.flatMap(({ question_id }) => question_id ?? []) ?? [];
}

/** A new question never gets an id that the request or its response already uses, or an old answer would meet it. */
function withIds(
  questions: readonly NewQuestion[],
  earlier: readonly Question[],
  answered: readonly string[],
): Question[] {
  const taken = new Set([...earlier.map(({ question_id }) => question_id), ...answered].map((id) => id.toLowerCase()));
  const wished = new Set(questions.map(({ question_id }) => question_id?.toLowerCase()));
  let number = earlier.length;
  return questions.map(({ question_id: wish, text, type = "blocking", ...rest }) => {
    let id = wish;
    while (!id || taken.has(id.toLowerCase()) || (id !== wish && wished.has(id.toLowerCase()))) id = `Q${++number}`;
    taken.add(id.toLowerCase());
    return { question_id: id, text, type, ...rest };
  });
}
