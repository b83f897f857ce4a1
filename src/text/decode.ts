import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Bytes as text: UTF-16 where a byte-order mark says so, and otherwise UTF-8. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
