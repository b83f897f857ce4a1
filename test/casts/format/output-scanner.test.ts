import fc from "fast-check";
import { expect, test } from "vitest";
import { OutputScanner } from "../../../src/casts/format/output-scanner.js";

function scan(bytes) {
  const scanner = new OutputScanner();
  if (!scanner.scan(bytes, 0, bytes.length)) return undefined;
  return [scanner.seconds, "o", String.fromCharCode(...scanner.units.subarray(0, scanner.length))];
}

const text = fc.string({
  unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom(...'\x1b\r\n"\\/é─😀a', "\ud83d")),
});
const event = fc.tuple(
  fc.nat(2e9).map((milliseconds) => milliseconds / 1000),
  fc.constant("o"),
  text,
);

test("an ordinary output event is decoded", () => {
  fc.assert(fc.property(event, (given) => void expect(scan(Buffer.from(`${JSON.stringify(given)}\n`))).toEqual(given)));
});

test("whatever is accepted of a damaged line is what JSON.parse makes of it", () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0."\\u, ]\r')));
  fc.assert(
    fc.property(event, fc.array(fc.tuple(fc.nat(), byte), { minLength: 1, maxLength: 2 }), (given, changes) => {
      const bytes = Buffer.from(`${JSON.stringify(given)}\n`);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      const scanned = scan(bytes);
      if (scanned) expect(scanned).toEqual(JSON.parse(bytes.toString()));
    }),
    { numRuns: Number(process.env.FC_RUNS ?? 2000) },
  );
});
