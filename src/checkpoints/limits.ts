const MB = 2 ** 20;

/** What one checkpoint can hold. */
export const MAX_FILE_BYTES = 100 * MB;
export const MAX_CHECKPOINT_BYTES = 500 * MB;
export const MAX_ENTRIES = 200_000;

/** A file of this size or less is never left out to make room. */
export const SMALL_FILE_BYTES = MB;

export interface Retention {
  maxAgeMs: number;
  maxProjectBytes: number;
  maxTotalBytes: number;
}

export const RETENTION: Retention = {
  maxAgeMs: 14 * 86_400_000,
  maxProjectBytes: 1024 * MB,
  maxTotalBytes: 5120 * MB,
};

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MB)} MB`;
}
