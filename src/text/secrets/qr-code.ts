import type { Span } from "./spans.js";

/** Stands at both ends of each row of a pairing link's QR code, and tells that from a logo. */
export const QR_EDGE = "¦";

/** The rows of such a code. Of a row that has been wrapped, these are the first piece and the last. */
export function findQrRows(text: string): Span[] {
  if (!text.includes(QR_EDGE)) return [];
  return [...text.matchAll(/[ █▀▄]+/g)].flatMap(({ index, 0: run }): Span[] => {
    const end = index + run.length;
    return (text[index - 1] === QR_EDGE || text[end] === QR_EDGE) && run.trim() ? [[index, end]] : [];
  });
}
