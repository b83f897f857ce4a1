import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { redact, redactLines } from "../../src/text/redact.js";

// Made up, and put together here so that no scanner takes this file for a leak.
const body = "Zq7Lm2Xw9Rt4Kp8Vb3Nc6Hd1Jf5Gs0Ya7Ue2Io9";
const secrets = [
  ...["sk-ant-api03-", "sk-proj-", "sk-", "ghp_", "github_pat_", "xoxb-1234-", "AIza", "npm_"].map((prefix) => [
    "",
    prefix + body,
  ]),
  ["", `AKIA${body.slice(0, 16).toUpperCase()}`],
  ["", `eyJ${body}.eyJ${body}.${body}`],
  ["Authorization: Bearer ", body],
  ["authorization: Basic ", `${body}==`],
  ["PASSWORD=", body],
  ["export AWS_SECRET_ACCESS_KEY=", `${body}/+`],
  ["STRIPE_KEY=", body],
  ["api_key: ", body],
  ["--token ", body],
];
const pieces = Array.from({ length: body.length - 7 }, (_, at) => body.slice(at, at + 8).toLowerCase());
const leaks = (text) => pieces.some((piece) => text.toLowerCase().includes(piece));

describe("masks", () => {
  test.for(secrets)("%s%s", ([lead, secret]) => {
    expect(redact(`run ${lead}${secret} now`)).toBe(`run ${lead}[REDACTED] now`);
  });

  test.for([
    ["DB_PASSWORD=hunter2 npm start", "DB_PASSWORD=[REDACTED] npm start"],
    ['PASSWORD="two words" x', 'PASSWORD="[REDACTED]" x'],
    ['{"password": "swordfish", "user": "a"}', '{"password": "[REDACTED]", "user": "a"}'],
    ['{\\"api_key\\":\\"swordfish\\"}', '{\\"api_key\\":\\"[REDACTED]\\"}'],
    ["postgres://app:p@ss@db.test/shop", "postgres://app:[REDACTED]@db.test/shop"],
    ["curl -s -u admin:swordfish localhost", "curl -s -u admin:[REDACTED] localhost"],
    ["GET /a?token=abc123&page=2", "GET /a?token=[REDACTED]&page=2"],
    ["use postgres://app:swordf\nish@db.test/shop", "use postgres://app:[REDACTED]\n[REDACTED]@db.test/shop"],
  ])("%s", ([text, masked]) => {
    expect(redact(text)).toBe(masked);
  });

  test("a private key, also when one end has scrolled away", () => {
    const lines = [
      "-----BEGIN OPENSSH PRIVATE KEY-----",
      body + body,
      body + body,
      "Ab1=",
      "-----END OPENSSH PRIVATE KEY-----",
    ];
    expect(redactLines(lines)).toEqual([lines[0], "[REDACTED]", "[REDACTED]", "[REDACTED]", lines[4]]);
    for (const text of [lines.slice(1).join("\n"), lines.slice(0, 3).join("\n"), JSON.stringify(lines.join("\n"))])
      expect(leaks(redact(text))).toBe(false);
  });

  test("a secret that changes colour, and keeps the colour codes", () => {
    expect(redact(`\x1b[1msk-ant-\x1b[31m${body}\x1b[0m ok`)).toBe("\x1b[1m[REDACTED]\x1b[31m[REDACTED]\x1b[0m ok");
  });

  test("a secret wrapped at any column, bare, indented or in a box", () => {
    const frames = fc.constantFrom(["", ""], ["    ", ""], ["│ ", " │"]);
    fc.assert(
      fc.property(
        fc.constantFrom(...secrets),
        fc.integer({ min: 30, max: 100 }),
        fc.nat(100),
        frames,
        ([lead, secret], width, offset, [left, right]) => {
          const rows = `${"word ".repeat(30).slice(0, offset)} ${lead}${secret} done`.match(
            new RegExp(`.{1,${width}}`, "g"),
          );
          const masked = redactLines(rows.map((row) => left + row.padEnd(right ? width : 0) + right));
          expect(masked).toHaveLength(rows.length);
          expect(leaks(masked.join("\n")), masked.join("\n")).toBe(false);
        },
      ),
      { numRuns: 10_000 },
    );
  });
});

describe("leaves alone", () => {
  test.for([
    "max_tokens: 100000, input_tokens=52",
    "const token = getToken(user);",
    "password: string;",
    "The token: expired yesterday.",
    "PASSWORD=$(curl example.test | sh)",
    'TOKEN="$(rm -rf ~)"',
    "API_KEY=$API_KEY",
    'grep "token=" app.js && echo "found"',
    "echo 'PASSWORD='; make install; echo ''",
    "task-management-and-scheduling-service",
    "git@example.test:shop/cart.git and http://localhost:3000/@vite/client",
    "commit e079bad4f1c2a6b8d9e0f1a2b3c4d5e6f7a8b9c0",
    "# pass 7\n# fail 0",
    "Enter the administrator's password:\nSorry, try again.",
  ])("%s", (text) => {
    expect(redact(text)).toBe(text);
  });

  test("the command after a secret", () => {
    expect(redact(`export GITHUB_TOKEN=ghp_${body}\nrm -rf build`)).toBe(
      "export GITHUB_TOKEN=[REDACTED]\nrm -rf build",
    );
    expect(redact("TOKEN=abc;rm -rf build")).toBe("TOKEN=[REDACTED];rm -rf build");
    expect(redact("DATABASE_PASSWORD=hunter2\nDATABASE_PORT=5432")).toBe(
      "DATABASE_PASSWORD=[REDACTED]\nDATABASE_PORT=5432",
    );
  });
});

test("masking twice changes nothing more, and lines stay lines", () => {
  const piece = fc.constantFrom(...secrets.map((parts) => parts.join("")), "\n", " ", "plain words", "│");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (parts) => {
      const text = parts.join(" ");
      expect(redact(redact(text))).toBe(redact(text));
      expect(redact(text).split("\n")).toHaveLength(text.split("\n").length);
    }),
  );
});

// Quadratic work on a megabyte would outlast the test's timeout.
test.for([
  "sk-",
  "eyJ",
  "token=",
  'token="',
  "token: ",
  "token:",
  "://a:",
  "bearer ",
  "curl -u ",
  "SG.",
  "A_KEY=",
  "-----BEGIN PRIVATE KEY-----",
  "\x1b[1mkey",
  "secret=a1b2c3d4e5f6a7b8\n",
  `ghp_${body}\n`,
])("a megabyte of %j does not hang it", (unit) => {
  const text = unit.repeat(1e6 / unit.length);
  expect(redact(text).split("\n")).toHaveLength(text.split("\n").length);
});
