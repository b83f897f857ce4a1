import { wordsIn } from "../../text/word-set.js";
import { needsOwnRule, unknown } from "../finding.js";
import { mentionsProduction } from "../programs/alarms.js";
import { type ProgramEffect, uses } from "../programs/program.js";
import { isOpen } from "./open-value.js";

const names = (list: string): RegExp => new RegExp(`^(?:${wordsIn(list).join("|")})$`);

/** Settings that neither run code nor send work elsewhere. */
const HARMLESS = names(String.raw`
  CI TZ LANG LC_\w+ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR\w* DEBUG VERBOSE LOG_LEVEL PORT TEST\w* \w+_TESTS?
  (?:NODE|APP|RAILS|RACK|MIX|FLASK)_ENV NODE_NO_WARNINGS \w+_TELEMETRY_DISABLED DO_NOT_TRACK UPDATE_\w+ INSTA_UPDATE
  RUST_(?:LOG|BACKTRACE|TEST_THREADS|MIN_STACK) CARGO_(?:TERM_COLOR|INCREMENTAL|BUILD_JOBS|NET_OFFLINE) SQLX_OFFLINE
  GO(?:OS|ARCH|ARM|111MODULE|WORK|MAXPROCS|DEBUG|EXPERIMENT) CGO_ENABLED DJANGO_SETTINGS_MODULE MPLBACKEND
  PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|HASHSEED|UTF8|IOENCODING|FAULTHANDLER) \w+_NUM_THREADS CUDA_VISIBLE_DEVICES
  GIT_(?:TERMINAL_PROMPT|OPTIONAL_LOCKS|(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL|DATE)) DOCKER_BUILDKIT HEADLESS`);
const FOLDERS = names(String.raw`
  GO(?:CACHE|MODCACHE|TMPDIR) GOLANGCI_LINT_CACHE CARGO_TARGET_DIR \w+_CACHE_DIR XDG_CACHE_HOME TMPDIR PYTHONPATH
  npm_config_cache COVERAGE_FILE`);
/** Settings that can run code, with the values that do not. */
const HARMLESS_VALUES =
  /^(?:(?:\w+_)?PAGER=(?:cat)?|GIT_EDITOR=(?:true|:)|IFS=|NODE_OPTIONS=(?: ?--(?:max-old-space-size=\d+|experimental-vm-modules|no-warnings|enable-source-maps|openssl-legacy-provider))+|RUST(?:DOC)?FLAGS=(?: ?-[DWA] ?[\w:-]+)+|GOFLAGS=(?: ?-(?:mod|count|tags|buildvcs)=[\w,]+)+)$/;
/** An assignment without `export` still reaches programs when the shell or the environment already has the name. */
const LIKELY_IN_USE = names(String.raw`
  \w*(?:PATH|PAGER|EDITOR)\w* \w*FLAGS \w*_(?:proxy|PROXY|OPTS|OPTIONS|HOME|CONFIG)
  IFS ENV HOME SHELL\w* PS\d PWD OLDPWD CC CXX VISUAL BROWSER GLOBIGNORE NULLCMD READNULLCMD ZDOTDIR [cf]?d?path
  LD\w* DYLD\w* GIT\w* GH\w* BASH\w* NODE\w* NPM\w* npm\w* PYTHON\w* PIP\w* UV\w* PERL\w* RUBY\w* JAVA\w* CARGO\w*
  RUST\w* GO\w* XDG\w* SSH\w* AWS\w* DOCKER\w* KUBE\w* LESS\w* PROMPT\w* RIPGREP\w*`);

/** What setting a variable does. `exported` says that programs are sure to see it. */
export function judgeAssignment(name: string, value: string, exported: boolean): ProgramEffect[] {
  if (FOLDERS.test(name)) return uses("pass", value.split(":")).map((effect) => ({ ...effect, needsOwnRule: true }));
  // A build for production is everyday work. Any other setting that says so points a program at the live system.
  if (
    (mentionsProduction(value) && name !== "NODE_ENV" && (exported || HARMLESS.test(name))) ||
    (exported && value.includes("://") && !/\/\/(?:[^/]*@)?(?:localhost|127\.0\.0\.1)[:/]/.test(value))
  )
    return [needsOwnRule(unknown(`sets ${name}, which can point a program at a live system`))];
  if ((HARMLESS.test(name) && !isOpen(value) && !value.includes("://")) || HARMLESS_VALUES.test(`${name}=${value}`))
    return [];
  if (/^\w+$/.test(name) && !exported && !LIKELY_IN_USE.test(name)) return [];
  return [needsOwnRule(unknown(`sets ${name}, which can change what a program does`, "sets-variable"))];
}

export function namesSecret(text: string): boolean {
  return /(?<![A-Z])(?:SECRETS?|TOKEN|PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|KEY|DSN|PAT|(?:DATABASE|DB|REDIS|MONGO(?:DB)?)_UR[LI])(?![A-Z])|PGPASSWORD|APIKEY/.test(
    text,
  );
}
