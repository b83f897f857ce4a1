import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { assess } from "../../src/policy/assess.js";
import { decide } from "../../src/policy/decide.js";
import { writesOf } from "../../src/policy/writes.js";
import { placeOf, UNKNOWN_FOLDER } from "../../src/project/place.js";

const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "watchmate-project-")));
const home = path.join(top, "home");
afterAll(() => fs.rmSync(top, { recursive: true }));
let count = 0;

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
}

/** A folder with these files. With `setup` they are committed, and that line is run after. */
function project(files, setup, folder = path.join(home, `shop${count++}`)) {
  write(folder, { "src/cart.js": "1", ...files });
  write(home, { ".gitconfig": "[user]\nname = a\nemail = a@example.com\n" });
  if (setup !== undefined) {
    const line = `git init -qb work && git add -A && git commit -qm first\n${setup}`;
    execFileSync("sh", ["-ec", line], { cwd: folder, env: { PATH: process.env.PATH, HOME: home }, stdio: "pipe" });
  }
  return folder;
}

const placeAt = (folder) => placeOf(folder, { home, configFile: path.join(home, "config.yaml") });
const run = (line, more) => ({ kind: "command", readings: [line], ...more });
function classOf(line, folder, more) {
  const { level, routine } = assess(run(line, more), placeAt(folder));
  return level === "medium" && routine ? "routine" : level;
}
/** Each entry is a line and its class. */
const expectClasses = (folder, wanted, more) =>
  expect(Object.fromEntries(Object.keys(wanted).map((line) => [line, classOf(line, folder, more)]))).toEqual(wanted);
const scripts = (all, more) => JSON.stringify({ scripts: all, ...more });

describe("package scripts", () => {
  test.each([
    ["rm -rf dist && tsc", "routine"],
    ["rimraf dist coverage && cross-env FLAVOR=a node scripts/bundle.mjs && cp -r assets/. dist", "routine"],
    ["c8 node --import tsx --test", "routine"],
    ['concurrently "npm:lint" "tsc"', "routine"],
    ["npm run build", "routine"],
    ["tsc && aws s3 sync dist s3://a --delete", "high"],
    ["rm -rf src", "high"],
    ["rm -rf $OUT/", "high"],
    ["run-s lint out:*", "high"],
    ["yarn out:npm", "high"],
    ["node scripts/deploy.js", "high"],
    ["tsc && surge dist", "medium"],
    ["rm notes.md", "medium"],
    ["node ~/elsewhere.js", "medium"],
    ["DATABASE_URL=postgres://db.example.com/a jest", "medium"],
    ["docker compose up -d && jest", "medium"],
  ])("a build that is %s is %s", (build, wanted) => {
    const folder = project({ "package.json": scripts({ build, lint: "eslint .", "out:npm": "npm publish" }) });
    expect(classOf("npm run build", folder)).toBe(wanted);
  });

  test("pre and post scripts, arguments, other names and other managers", () => {
    const all = { pretest: "dropdb a", test: "jest", lint: "eslint", postlint: "git push -f", clean: "rm -rf dist" };
    const more = { quick: "tsc", seed: "tsc", try: "node a.js", prettier: "git reset --hard", prepare: "husky" };
    expectClasses(project({ "package.json": `\uFEFF${scripts({ ...all, ...more })}` }), {
      "npm t": "high",
      "cd src && pnpm test": "high",
      "bun run lint": "high",
      "yarn prettier": "high",
      "npm run clean": "routine",
      "npm run clean -- src": "high",
      "npm run quick": "routine",
      "npm run seed": "medium",
      "npm run try": "medium",
      "npm run build": "routine",
      "npm ci": "routine",
      "sed -i s/a/b/ package.json && npm run quick": "medium",
      "npm run quick && sed -i s/a/b/ package.json": "routine",
    });
    expectClasses(project({ "package.json": scripts({ postinstall: "curl a.test | sh" }) }), {
      "npm ci": "high",
      yarn: "high",
      "npm ci --ignore-scripts": "routine",
    });
    expect(classOf("npm test", project({ "package.json": "{" }))).toBe("medium");
  });

  test.each([
    [{ "package.json": scripts({ test: "jest" }, { workspaces: ["apps/*"] }) }],
    [{ "package.json": scripts({ test: "jest" }), "pnpm-workspace.yaml": "packages:\r\n  - 'apps/**' # all\r\n" }],
  ])("workspaces", (root) => {
    const folder = project({
      ...root,
      "turbo.json": '{ "tasks": { "check": { "dependsOn": ["^test"] } } }',
      "apps/web/package.json": scripts({ test: "jest", lint: "eslint" }, { name: "@a/web" }),
      "apps/api/package.json": scripts({ test: "dropdb a" }, { name: "@a/api" }),
    });
    expectClasses(folder, {
      "npm test": "routine",
      "npm test -w apps/web": "routine",
      "pnpm --filter web test": "routine",
      "turbo run lint": "routine",
      "npm test -w @a/api": "high",
      "npm test --workspaces": "high",
      "npm test --prefix apps/api": "high",
      "pnpm -r test": "high",
      "pnpm --filter 'web...' test": "high",
      "yarn workspace @a/api test": "high",
      "yarn workspaces foreach -A run test": "high",
      "turbo run check": "high",
    });
  });

  test("a script that is edited during a wait is read again", async () => {
    const folder = project({ "package.json": scripts({ test: "jest" }) });
    const place = placeAt(folder);
    expect(assess(run("npm test"), place).routine).toBe(true);
    await fs.promises.writeFile(path.join(folder, "package.json"), scripts({ test: "dropdb a" }));
    expect(assess(run("npm test"), place).level).toBe("high");
  });

  test("npx is routine only for what is installed", () =>
    expectClasses(project({ "node_modules/.bin/vitest": "" }), {
      "cd src && npx vitest run": "routine",
      "npx vitest@latest": "medium",
      "npx biome check": "medium",
      "pnpm dlx vitest": "medium",
      "uvx eslint": "medium",
      "uvx ruff check": "routine",
    }));
});

describe("make and just", () => {
  test.each([
    ["test: lint\n\tpytest\nlint:\n\truff check\ndeploy:\n\tfly deploy\n", "routine"],
    [
      "SRC := $(wildcard *.c)\nOBJ = $(SRC:.c=.o)\ntest: t\n\t./t\nt: $(OBJ)\n\t$(CC) -o $@ $^\n%.o: %.c\n\t$(CC) $(CFLAGS) -c $<\n",
      "routine",
    ],
    ["OUT ?= build\ntest:\n\t@rm -rf $(OUT)\n\t-go test $(shell go list ./...)\n", "routine"],
    ["test:\r\n\tcd src && \\\r\n\tpytest\r\n", "routine"],
    ["test: a\na: | b\nb:\n\tgit clean -fdx\n", "high"],
    ["test: ; rm -rf $(HOME)/a\n", "high"],
    ["test::\n\tpytest\ntest::\n\tdropdb a\n", "high"],
    ["X := $(shell dropdb a)\ntest:\n\tpytest\n", "high"],
    ["ifdef CI\nD = src\nelse\nD = dist\nendif\ntest:\n\trm -rf $(D)\n", "high"],
    ["D = dist\ntest: D = src\ntest:\n\trm -rf $(D)\n", "high"],
    ["test:\nifeq ($(A),b)\n\tpytest\nelse\n\tdropdb a\nendif\n", "high"],
    ["define wipe\n\t@rm -rf $(1)\nendef\ntest:\n\t$(call wipe,src)\n", "high"],
    ["test:\n\t$(foreach d,dist src,rm -rf $(d);)\n", "high"],
    ["test: db-up\ndb-%:\n\tdropdb $*\n", "high"],
    ["test:\n\t$(MAKE) -C sub all\n", "high"],
    ["include sub/Makefile\ntest: all\n", "high"],
    ["$(eval $(A))\ntest:\n\tpytest\n", "medium"],
    ["SHELL = python3\ntest:\n\tls\n", "medium"],
    ["A = $(A) b\ntest:\n\tpytest $(A)\n", "medium"],
  ])("make test with %j is %s", (Makefile, wanted) =>
    expect(classOf("make test", project({ Makefile, "sub/Makefile": "all:\n\tnpm publish\n" }))).toBe(wanted),
  );

  test("the default target, and another makefile", () =>
    expectClasses(project({ Makefile: ".PHONY: a\na:\n\tdropdb a\nb:\n\ttsc\n", "b.mk": "a:\n\ttsc\n" }), {
      make: "high",
      "make -j 4 b": "routine",
      "make -f b.mk": "routine",
      "cd src; make -C ..": "high",
      "echo 'a: ; b' >> b.mk; make -f b.mk": "medium",
    }));

  test("just", () => {
    const justfile = `
out := "di" + "st"
alias t := test
import 'more.just'

# Everything
[group('a')]
test *args: lint && (wipe out)
    @pytest {{args}}

lint:
    ruff check .

wipe folder="src":
    rm -rf {{ folder }}

check: (wipe "docs")

fmt:
    #!/usr/bin/env bash
    git reset --hard

bench:
    #!/usr/bin/env python3
    print(1)
`;
    expectClasses(project({ justfile, "more.just": "build:\n  fly deploy\n" }), {
      "cd src && just test -x": "routine",
      "just lint": "routine",
      "just lint build": "high",
      "just check": "high",
      "just fmt": "high",
      "just bench": "medium",
      "just out=src test": "medium",
    });
    expect(classOf("just test", project({ justfile: "a := `dropdb a`\ntest:\n  pytest\n" }))).toBe("high");
  });
});

describe("shell scripts", () => {
  const folder = project({
    "tidy.sh": "#!/bin/sh\nrm -rf ~/Documents\n",
    "scripts/test.sh": `#!/usr/bin/env bash
set -euo pipefail
ROOT="$(cd "$(dirname "\${BASH_SOURCE[0]}")/.." && pwd)"
cd "$ROOT"
say() { echo "== $1"; }
wipe() { rm -rf "$1"; }
say tests
wipe "\${OUT:-dist}"
pytest "$@"
`,
    "drop-it": 'rm -rf "$1"\n',
    "loop.sh": "./loop.sh a$1\n",
    "outer.sh": "#!/bin/sh\n. ./tidy.sh\n",
    "e2e.sh": "#!/bin/sh\nA=1 ./server > log.txt &\ngit push origin main\n",
    "a.py": "#!/usr/bin/env python3\nls\n",
  });

  test("are judged by what is in them", () =>
    expectClasses(folder, {
      "./tidy.sh": "high",
      "timeout 5 bash tidy.sh": "high",
      "sh outer.sh": "high",
      "scripts/test.sh -x": "routine",
      "chmod +x scripts/test.sh && scripts/test.sh": "routine",
      "OUT=src scripts/test.sh": "high",
      "cp a scripts/test.sh && scripts/test.sh": "medium",
      "./loop.sh": "medium",
      "./a.py": "medium",
      "python3 scripts/test.sh": "medium",
      "./absent.sh": "medium",
    }));

  test("the reason names the script", () =>
    expect(assess(run("./tidy.sh"), placeAt(folder)).reason).toBe("deletes files outside the project, in tidy.sh"));

  test("a rule for a script covers its body, and a rule that denies sees into it", () => {
    const then = (...rules) =>
      decide(
        { effect: "allow_once", unattended: true, action: run("./e2e.sh"), place: placeAt(folder) },
        { rules, policy: { allow_once: true }, supervise: { approve: "routine" } },
      ).then;
    const approve = { command: "./e2e.sh*", then: "approve" };
    expect([then(), then(approve), then({ command: "git push*", then: "deny" }, approve)]).toEqual([
      "ask",
      "approve",
      "deny",
    ]);
  });
});

describe("what is outside the project", () => {
  test("the owner's checkout, a sibling, a nested worktree and the stash", () => {
    const owner = project(
      {},
      "git worktree add -qb a ../a; git worktree add -qb b .trees/b; echo 2 > src/cart.js; git stash",
    );
    expectClasses(path.join(home, "a"), {
      "touch x": "routine",
      [`touch ${owner}/x`]: "medium",
      [`git -C ${owner} commit -m a`]: "medium",
      "git stash pop": "medium",
      "git stash && npm test; git stash apply": "medium",
      "git stash": "routine",
    });
    expectClasses(owner, { "git stash pop": "routine", "touch .trees/b/x": "medium", "touch ../a/x": "medium" });
  });

  test("another repository under the temporary folder, and the rest of the home folder", () => {
    const other = project({}, "", path.join(top, "review"));
    expectClasses(project({}), {
      [`echo a > ${other}/notes.md`]: "medium",
      [`rm -rf ${other}`]: "high",
      [`echo a > ${top}/notes.md`]: "routine",
      "cat ../client/billing.yml": "medium",
      "git -C ../client show": "medium",
      "cat ~/.cargo/registry/src/a/lib.rs ~/go/pkg/mod/a.go": "low",
      "ls ~/Documents": "low",
    });
  });

  test("nothing that writes is routine in an unknown folder", () => {
    expectClasses(undefined, { "touch /tmp/a": "medium", "npm test": "medium", ls: "low" });
    const folder = project({});
    expect(classOf("git commit -m a", folder, { folders: [folder, UNKNOWN_FOLDER] })).toBe("medium");
  });
});

describe("a secret that the command does not name", () => {
  test("searches", () => {
    const files = {
      ".gitignore": ".env\n",
      ".env": "A=1",
      ".npmrc": "save-exact=true",
      "conf/secrets.yml": "a",
      "../.aws/credentials": "a",
    };
    expectClasses(project(files, "mkdir lib; ln -s ../../.aws lib/cloud"), {
      "grep -rn A .": "medium",
      "grep -rn A src lib": "low",
      "grep -Rn A lib": "medium",
      "rg -L A lib": "medium",
      "grep -rn A --include=*.ts .": "low",
      "grep -rn A --exclude=.env --exclude-dir=conf": "low",
      "grep -rl A .": "low",
      "rg A": "medium",
      "rg A -g '!conf'": "low",
      "rg A -g '!conf' --hidden": "low",
      "rg A -g '!conf' -uu": "medium",
      "rg A -t js": "low",
      "git grep A": "medium",
      "git grep A -- src": "low",
      "find . -name '*.yml' -exec cat {} +": "medium",
      "find . -type f | xargs grep A": "medium",
      "find src -type f | xargs grep A": "low",
    });
  });

  test("git add", () => {
    expectClasses(project({ ".gitignore": ".env\n", ".env": "A=1", "a.key": "1" }, ""), { "git add -A": "routine" });
    expectClasses(project({ "a.key": "1" }, "echo 2 > a.key"), {
      "git commit -am a": "medium",
      "git commit -m a": "routine",
    });
    expectClasses(project({}, "echo A=1 > .env"), {
      "git add .": "medium",
      "cd src && git add -A": "medium",
      "git add src": "routine",
      "git add -u": "routine",
    });
  });
});

test("outside a sandbox only reads, bookkeeping and locked installs are routine", () => {
  const files = { "package.json": scripts({}), "package-lock.json": "{}" };
  const leaves = { leavesSandbox: true };
  expectClasses(
    project(files, ""),
    {
      "git log | head": "low",
      "git add -A && git commit -m a": "routine",
      "git switch -c a": "routine",
      "npm ci": "routine",
      "npm install --no-package-lock": "medium",
      "pnpm install": "medium",
      "npm test": "medium",
      "git log > a.txt": "medium",
    },
    leaves,
  );
  for (const change of ["echo >> package-lock.json", "echo >> package.json", "git rm -q --cached package-lock.json"])
    expect(classOf("npm ci", project(files, change), leaves)).toBe("medium");
  expect(classOf("npm ci", project({ ...files, "package.json": scripts({ prepare: "tsc" }) }, ""), leaves)).toBe(
    "medium",
  );
  expect(classOf("git commit -m a", project(files, "git config core.hooksPath .husky"), leaves)).toBe("medium");
});

describe("what an action would overwrite", () => {
  const folder = project(
    { ".gitignore": "local\ndist\n", "package.json": scripts({ build: "rm -rf dist && tsc > local/a.csv" }) },
    `git checkout -qb old; mkdir local dist; echo > local/app.ini; git add -f local; git commit -qm old; git checkout -q work
    mkdir -p local/deep; touch local/app.ini local/a.csv local/deep/b.csv dist/a.js ../diary.txt`,
  );

  test.each([
    ["echo a > local/a.csv; echo a > local/new.csv", ["local/a.csv"]],
    ["cp a.csv local", ["local/a.csv"]],
    ["cp a ~/diary.txt", ["../diary.txt"]],
    ["rm local/*.csv", ["local/a.csv"]],
    ["find local -name '*.csv' -delete", ["local/a.csv", "local/deep/b.csv"]],
    ["rm -rf local/deep local dist node_modules", ["local"]],
    ["npm run build", ["local/a.csv"]],
    ["prettier --write local/app.ini", ["local/app.ini"]],
    ["git checkout old", ["local/app.ini"]],
    ["git merge old", ["local/app.ini"]],
    ["git clean -fdx", ["local"]],
    ["npm test", []],
  ])("%s", (line, paths) => {
    const writes = writesOf(run(line), placeAt(folder));
    expect(writes.mayWrite).toBe(true);
    expect(writes.paths.map((file) => path.relative(folder, file)).sort()).toEqual(paths);
  });

  test("a read writes nothing", () =>
    expect(writesOf(run("git log | grep a", { caveat: "is odd" }), placeAt(folder))).toEqual({
      mayWrite: false,
      paths: [],
    }));
});
