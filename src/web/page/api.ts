// The page's calls. The token is in localStorage, which no other origin can read, not even another port's.
import type { PageBoard } from "../board.js";
import type { Routes } from "../routes.js";

const TOKEN = "watchmate-token";
/** The server holds a call for the board for 20 s at most. */
const TIMEOUT_MS = { board: 30_000, other: 120_000 };

export type ResultOf<Name extends keyof Routes> = Awaited<ReturnType<Routes[Name]>>;

/** The server's error, or `offline` where no answer of watchmate's came. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function call<Name extends keyof Routes>(name: Name, body: Parameters<Routes[Name]>[0]) {
  return post<ResultOf<Name>>(name, body, AbortSignal.timeout(TIMEOUT_MS.other));
}

export function nextBoard(after: string | undefined, stop: AbortSignal): Promise<PageBoard | null> {
  const either = new AbortController();
  const abort = () => either.abort();
  const timer = setTimeout(abort, TIMEOUT_MS.board);
  stop.addEventListener("abort", abort);
  return post<PageBoard | null>("board", { after }, either.signal).finally(() => {
    clearTimeout(timer);
    stop.removeEventListener("abort", abort);
  });
}

export async function pair(code: string): Promise<void> {
  const { token } = await post<{ token: string }>("pair", { code }, AbortSignal.timeout(TIMEOUT_MS.other));
  localStorage.setItem(TOKEN, token);
}

export function hasToken(): boolean {
  return localStorage.getItem(TOKEN) !== null;
}

export function failureOf(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure("internal", String(error));
}

async function post<Result>(name: string, body: object, signal: AbortSignal): Promise<Result> {
  const token = localStorage.getItem(TOKEN);
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const offline = (): never => {
    throw new Failure("offline", "No answer came from watchmate. Check what happened before you try again.");
  };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(
    offline,
  );
  const data = await response.json().catch(offline);
  if (response.ok) return data;
  const { code, message, next } = data?.error ?? offline();
  // A token that the server has refused is of no more use.
  if (code === "unpaired" && name !== "pair" && localStorage.getItem(TOKEN) === token) localStorage.removeItem(TOKEN);
  throw new Failure(code, `${message} ${next}`.trim());
}
