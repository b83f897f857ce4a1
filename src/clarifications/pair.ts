import path from "node:path";
import { describeError, WatchmateError } from "../text/errors.js";
import { sha256 } from "../text/format.js";
import { type NeededFile, type ResponseFile, readNeeded, readResponse } from "./files.js";
import { type Clarification, ID_PATTERN, type Question, type QuestionAnswer, unanswered } from "./request.js";

/** Live pairs are named by agent. A finished pair is named by request, and waits in `uncollected` if its asker moved on. */
export type Shelf = "live" | "uncollected" | "archive";

export interface PairLocation {
  folder: string;
  shelf: Shelf;
  name: string;
}

export interface Pair {
  place: PairLocation;
  request: Clarification;
  needed: NeededFile;
  /** A response file is there that is broken or meant for another request. */
  strayResponse: boolean;
  /** The response may still be being written; it counts from this time on. */
  settlesAtMs?: number;
}

/** A file cut off inside an answer is valid YAML, so one written by hand must rest first: longer when it ends mid-line. */
export const SETTLE_MS = { closed: 0, line: 80, open: 2000 };

export function pathOf({ folder, shelf, name }: PairLocation, kind: "needed" | "response"): string {
  return path.join(shelfFolder(folder, shelf), `${name}.${kind}.yaml`);
}

export function shelfFolder(folder: string, shelf: Shelf): string {
  return shelf === "live" ? folder : path.join(folder, shelf);
}

/** Reads a pair and works out where it stands. A broken question file throws; a broken response is a note. */
export async function readPair(place: PairLocation, nowMs: number): Promise<Pair | undefined> {
  const needed = await readNeeded(pathOf(place, "needed"));
  if (!needed) return undefined;
  if (needed.doubt && place.shelf === "live")
    throw new WatchmateError("bad_file", `${pathOf(place, "needed")}: ${needed.doubt}`, "");
  const asked = askedIn(needed, place);
  const { response, note, settlesAtMs } = await responseTo(asked.request_id, needed, place);
  const given = answersIn(response, asked.questions);
  const missing = unanswered(asked.questions, given);
  const complete = response?.data.resume_signal === true && given.length > 0 && missing.length === 0;
  const expired = Date.parse(asked.expires_at ?? "") <= nowMs && settlesAtMs === undefined;
  const recorded = place.shelf === "live" ? undefined : needed.data.status;
  // The first release could prune an answer and leave its question.
  if (recorded === "answered" && !response && !note) return undefined;
  const status = recorded ?? (complete ? "answered" : expired ? "expired" : "pending");
  const request: Clarification = {
    ...asked,
    status,
    responses: status === "answered" || status === "expired" ? withAssumptions(asked.questions, given) : given,
    answered_by: response?.data.answered_by,
    answerer: response?.data.answerer,
    additional_context: response && additionalContext(response, given),
    note: note ?? (response && status === "pending" ? whyPending(response, missing) : undefined),
  };
  return { place, request, needed, strayResponse: note !== undefined && settlesAtMs === undefined, settlesAtMs };
}

function askedIn(
  { data, fields, modifiedMs }: NeededFile,
  { shelf, name }: PairLocation,
): Omit<Clarification, "status" | "responses"> {
  const { format_version: _, status: __, request_id, timestamp, questions, ...rest } = data;
  const agent_id = shelf === "live" ? name : String(fields.agent_id ?? name);
  // The plain protocol has no request id. One made from the content changes when the script asks something new.
  const derived = `req-${sha256(JSON.stringify([agent_id, timestamp, questions.map(({ text }) => text)])).slice(0, 10)}`;
  return {
    request_id: request_id && ID_PATTERN.test(request_id) ? request_id : derived,
    agent_id,
    timestamp: timestamp ?? new Date(modifiedMs).toISOString(),
    ...rest,
    questions: questions.map((question, index) => ({
      ...question,
      question_id: question.question_id ?? `Q${index + 1}`,
    })),
  };
}

async function responseTo(
  requestId: string,
  needed: NeededFile,
  place: PairLocation,
): Promise<{ response?: ResponseFile; note?: string; settlesAtMs?: number }> {
  const file = pathOf(place, "response");
  let response: ResponseFile | undefined;
  try {
    response = await readResponse(file);
  } catch (error) {
    if (error instanceof WatchmateError) return { note: describeError(error) };
    throw error;
  }
  if (!response || place.shelf !== "live") return { response };
  const { request_id, format_version } = response.data;
  // watchmate clears an old response away before it asks; a script may not.
  const old = request_id
    ? request_id !== requestId
    : !needed.data.format_version && response.modifiedMs < needed.modifiedMs;
  if (old) return { note: `${file} answers an earlier request, so it is ignored.` };
  const restMs = format_version && response.ending === "line" ? 0 : SETTLE_MS[response.ending];
  if (restMs > 0 && Math.abs(Date.now() - response.modifiedMs) < restMs)
    return { note: `${file} may still be being written.`, settlesAtMs: response.modifiedMs + restMs };
  return response.doubt ? { note: `${file}: ${response.doubt}` } : { response };
}

function answersIn(response: ResponseFile | undefined, questions: readonly Question[]): QuestionAnswer[] {
  return questions.flatMap(({ question_id }) => {
    const meant = (id: string | undefined): boolean =>
      id === undefined ? questions.length === 1 : id.toLowerCase() === question_id.toLowerCase();
    const found = response?.data.responses.findLast((each) => meant(each.question_id) && each.answer?.trim());
    return found?.answer ? [{ ...found, question_id, answer: found.answer }] : [];
  });
}

/** An entry that answers no question, or that a later one replaces, is passed on all the same. */
function additionalContext({ data }: ResponseFile, given: readonly QuestionAnswer[]): string | undefined {
  const unused = data.responses.flatMap(({ question_id, answer, context, reasoning, additional_context }) => {
    const isUsed = given.some(
      (each) =>
        each.answer === answer && (question_id ?? each.question_id).toLowerCase() === each.question_id.toLowerCase(),
    );
    const text = [answer, context, reasoning, additional_context].filter((part) => part?.trim()).join("\n");
    return isUsed || !text ? [] : `Another entry${question_id ? `, for ${question_id}` : ""}: ${text}`;
  });
  return [data.additional_context, ...unused].filter(Boolean).join("\n") || undefined;
}

function withAssumptions(questions: readonly Question[], given: readonly QuestionAnswer[]): QuestionAnswer[] {
  return questions.flatMap(({ question_id, current_assumption }): QuestionAnswer | QuestionAnswer[] => {
    const answer = given.find((each) => each.question_id === question_id);
    return answer ?? (current_assumption ? { question_id, answer: current_assumption, assumed: true } : []);
  });
}

function whyPending({ data }: ResponseFile, missing: readonly Question[]): string {
  if (!data.resume_signal) return "The responder asks to keep waiting (resume_signal: false).";
  return `The response so far has no answer${missing.length > 0 ? ` to ${missing.map(({ question_id }) => question_id).join(", ")}` : ""}.`;
}
