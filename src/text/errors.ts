/** The one error class: a code for programs, what happened, and what to do next. The code `usage` exits with 2. */
export class WatchmateError extends Error {
  override readonly name = "WatchmateError";

  constructor(
    readonly code: string,
    message: string,
    readonly next: string,
    /** Set when the other side said how long to wait before trying again. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** Something that watchmate will not do. Nothing has been sent. */
export function refusal(code: string, what: string, next: string): WatchmateError {
  return new WatchmateError(code, `Refused: ${what}`, next);
}

/** The `code` of a Node system error or of a WatchmateError. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whether a look into /proc failed because the process has gone or is another user's. */
export function isOutOfSight(error: unknown): boolean {
  return ["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(errorCode(error) ?? "");
}

/** Whether a write failed because the disk is full or read-only. */
export function cannotWrite(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EACCES"].includes(errorCode(error) ?? "") || cannotMakeFolders(error);
}

/** Node reports a read-only disk as a missing file when it makes several folders at once. */
function cannotMakeFolders(error: unknown): boolean {
  return errorCode(error) === "ENOENT" && errorMessage(error).includes(", mkdir '");
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What happened and what to do, as one text. */
export function describeError(error: unknown): string {
  const { message, next } = toWatchmateError(error);
  return `${message} ${next}`.trim();
}

const systemRemedies: Record<string, string> = {
  ENOENT: "Check the path.",
  ENOTDIR: "A part of the path is a file, not a folder. Check the path.",
  EISDIR: "Give a file, not a folder.",
  EACCES: "Check the permissions of the file and its folder.",
  EPERM: "Check the permissions of the file and its folder.",
  EROFS: "Choose a place that can be written.",
  EFBIG: "Free some disk space, or raise the limit on the size of files.",
  ENOSPC: "Free some disk space, then try again.",
  EDQUOT: "Free some disk space, then try again.",
  ENAMETOOLONG: "Give a shorter path.",
  ELOOP: "The path holds a loop of links. Check it.",
};

export function toWatchmateError(error: unknown): WatchmateError {
  if (error instanceof WatchmateError) return error;
  if (error instanceof Error && error.name === "AbortError") {
    return new WatchmateError("cancelled", "The call was cancelled.", "");
  }
  const remedy = cannotMakeFolders(error)
    ? "Check the path, and that its disk is not read-only."
    : systemRemedies[errorCode(error) ?? ""];
  if (remedy) return new WatchmateError("file", `${errorMessage(error)}.`, remedy);
  return new WatchmateError(
    "internal",
    `Unexpected failure: ${errorMessage(error)}.`,
    "This is a fault in watchmate; please report it with the call that caused it.",
  );
}
