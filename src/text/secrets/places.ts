/** It stops at shell syntax, so that the command after a secret stays readable. */
export const BARE = String.raw`(?![$<{([%=])[^\s"'\x60;&|<>()\\]+`;
/** Not a placeholder, and not what lies between two strings, as in `grep "token=" app.js && echo "found"`. */
const OPENS_VALUE = String.raw`(?![$<{]|[;,)]{0,3}\s)`;
export const QUOTED = String.raw`\\?"${OPENS_VALUE}(?<double>(?:[^"\x60$\\\n]|\$(?!\()|\\[^"\n]){1,4096})\\?"|'${OPENS_VALUE}(?<single>[^'\n]{1,4096})'`;
const VALUE = `(?:${QUOTED}|(?<bare>${BARE}))`;

const ASKED_FOR = String.raw`(?:[Pp]ass(?:word|phrase|code)|[Tt]oken|[Ss]ecret|(?:API|Api|api|[Aa]ccess|[Ss]ecret|[Ll]icen[sc]e) [Kk]ey|[A-Z_]{1,40}_(?:KEY|TOKEN))`;
const ASKING_VERBS = ["Enter", "Re-enter", "Paste", "Type", "Retype", "Repeat", "Confirm", "Provide", "What is"];
/** "Enter your token", "Password for dev", "Secret Access Key [None]" or "? API key". */
const QUESTION = [
  String.raw`(?:${ASKING_VERBS.join("|")}|Please [a-z]{4,7}) [^\n:]{0,40}?\b${ASKED_FOR}\b[^\n:]{0,60}?`,
  String.raw`(?:[A-Z]\w{0,20} |\[sudo\] ){0,3}${ASKED_FOR}(?: for \S{1,80}?(?: \S{1,80}?)?| \[[^\]\n]{0,40}\]| \([^)\n]{0,60}\))`,
  String.raw`(?:^Pass(?:word|phrase)|(?<=[?✔] )(?:\w{1,20} ){0,3}${ASKED_FOR}|(?:New |Current |\S{1,60}'s )[Pp]assword|(?:[A-Z]\w{0,20} )?API [Kk]ey)`,
].join("|");
/** One word that was typed after such a question, and ends the line. */
const ANSWER = {
  hint: /(?:pass(?:word|phrase|code)|token|secret|key)\b[^\n]{0,100}[:?›»…>] /i,
  pattern: new RegExp(
    String.raw`^[^\w\n]{0,8}(?:${QUESTION})(?:[:?>](?: [›»>…])?| [›»…]) {1,2}(?<typed>[^\s│]{4,200})[ \r│]*$`,
    "dgm",
  ),
};

/** Places where a secret stands without a name and a sign. Each is tried only on text that holds its hint. */
export const PLACES = (
  [
    [
      /--(?:pass|token|[a-z]+-(?:key|secret|token|pass)|secret)/,
      String.raw`--(?:[a-z]{1,12}-)?(?:password|passphrase|token|(?:api|access|secret)-key|secret)[ \t]{1,8}(?!-|id=)(?:${QUOTED}|(?<loose>${BARE}))`,
    ],
    [/bearer/, String.raw`\bbearer[ \t]{1,8}(?<loose>[\w.~+/=-]{8,})`],
    [
      /authorization/,
      String.raw`\bauthorization["']?[ \t]{0,8}[:=,][ \t]{0,8}["']?(?:(?:bearer|basic|token|digest|bot|apikey)[ \t]{1,8}(?<bare>[\w.~+/=-]{4,})|(?<loose>[\w+/=-]{16,}))`,
    ],
    [
      /cookie:/,
      String.raw`(?:\bcookie:[ \t]{0,8}(?!theme|lang)[\w.-]{1,64}|;[ ]?[\w.-]{0,40}(?:sess|sid|auth|jwt|csrf|remember)[\w.-]{0,40})=(?<bare>${BARE})`,
    ],
    [
      /:\/\//,
      String.raw`:\/\/(?:[^\s:/@]{0,256}:(?!\{|<|password@|pass@)(?<bare>(?:[^\s/\x60$;|]|[;|](?![a-z]{2,}\b)|\$(?![({a-z_])){1,256})|(?<loose>[\w-]{20,256}))@(?=[\w[])`,
    ],
    [
      /hooks|\/bot\d|webhook/,
      String.raw`(?:hooks\.slack\.com\/\w+\/\w+\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/\d+\/|telegram\.org\/bot\d+:|hooks\.zapier\.com\/hooks\/catch\/\d+\/|\/IncomingWebhook\/)(?<loose>[\w-]{6,})`,
    ],
    [/curl /, String.raw`\bcurl\b[^\n]{0,200}?\s(?:-u|--user)[ =]?["']?[\w.@-]{1,64}:(?<bare>${BARE})`],
    [/mysql|mariadb/, String.raw`\b(?:mysql|mariadb)(?:dump|admin)? (?:[^\n;|&]{0,200}? )?-p(?!\d{2,5}\b)${VALUE}`],
    [
      /login -|login \S+ -|sshpass|mongo/,
      String.raw`\b(?:(?:docker|podman|az|oc|cf|registry) login|sshpass|mongo(?:sh|dump|restore)?) (?:[^\n;|&]{0,200}? )?-p ?(?!\d{2,5}\b)${VALUE}`,
    ],
    [/htpasswd /, String.raw`\bhtpasswd -[a-z]{0,4}b[a-z]{0,4} \S{1,200} \S{1,64} ${VALUE}`],
    [/pass(?:in|out)? pass:|(?:store|key)pass /, String.raw`(?:-pass(?:in|out)? pass:|-(?:store|key)pass )${VALUE}`],
    [/auth ?= ?\w{0,20}\(/, String.raw`\bauth ?= ?\w{0,20}\(["'][^"'\n]{1,64}["'], ?(?:${QUOTED})`],
    [/:5432:/, String.raw`:5432:[\w*-]{1,64}:[A-Za-z_*][\w*-]{0,63}:(?<bare>${BARE})`],
    [/redis-cli/, String.raw`\bredis-cli (?:[^\n;|&]{0,200}? )?(?:-a|--pass|auth) ${VALUE}`],
    [
      /--password-stdin|--with-token/,
      String.raw`\becho (?:-n )?${VALUE} ?\|[^\n]{0,200}?--(?:password-stdin|with-token)`,
    ],
    [
      /password |identified by/,
      String.raw`(?:\blogin \S{1,64}\s{1,9}password |\b(?:identified by|(?:with|encrypted|login) password) (?=['"]))${VALUE}`,
    ],
    [
      / set |vault login/,
      String.raw`(?:\bset [\w./:@-]{0,80}(?:secret_access_key|token|password|api[_-]?key)|\bvault login) (?<loose>${BARE})`,
    ],
    [/<password>|<apikey>|<token>/, String.raw`<(?:password|apikey|token)>(?<bare>[^\s<$]{4,200})<\/`],
    [/value: /, String.raw`name: \w{0,60}(?:PASSWORD|SECRET|TOKEN|API_KEY)\r?\n[ \t]{1,40}value: ${VALUE}`],
    [/(?:password|token|key) is/, String.raw`\b(?:password|token|api key) is:? ["'\x60]?(?<loose>[\w!@#^*+-]{8,})`],
  ] as const
)
  .map(([hint, source]) => ({
    hint: new RegExp(hint, "i"),
    // For these programs -P is a port.
    pattern: new RegExp(source, source.includes(")?-p") ? "dg" : "dgi"),
  }))
  .concat(ANSWER);
