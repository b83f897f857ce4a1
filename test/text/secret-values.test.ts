import { expect, test } from "vitest";
import { maskedScreen } from "../../src/panes/masked.js";
import { masksShellSyntax, redact, redactArguments } from "../../src/text/redact.js";

// Made up, and put in here so that no scanner takes this file for a leak.
const VALUES = {
  KEY: "Zq7Lm2Xw9Rt4Kp8Vb3Nc6Hd1Jf5Gs0Ya",
  HEX: "0a1b2c3d4e5f".repeat(3),
  PW: "Tr0ub4dor3x",
  WORD: "swordfish",
};
const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n"));

const SECRETS = lines(`
mysqldump -h db -P 3306 -u app -p«WORD» shop > dump.sql
sshpass -p '«WORD»' ssh web1
mongosh -u admin -p «PW» db.test
az login --service-principal -u app -p «KEY» --tenant t
redis-cli -a «WORD» ping
echo "«PW»" | docker login --password-stdin
{"auths":{"registry.test":{"auth":"«KEY»=="}}}
_auth=«KEY»
npm config set //registry.test/:_authToken «HEX»
    token: «KEY»
https://discord.com/api/webhooks/123456/«KEY»
https://api.telegram.org/bot123456:«KEY»/sendMessage
https://maps.test/api?key=«KEY»&q=a
SENTRY_DSN=https://«HEX»@o1.ingest.test/2
amqp://guest:«WORD»@mq:5672
jdbc:postgresql://db/shop?user=a&password=«WORD»
spring.datasource.password=«WORD»
CREATE USER app WITH PASSWORD '«WORD»';
CREATE USER 'a'@'%' IDENTIFIED BY '«PW»';
<password>«WORD»</password>
- name: DB_PASSWORD⏎  value: "«WORD»"
  password: «WORD»
  MYSQL_ROOT_PASSWORD: «PW»
SMTP_PASS=«WORD»
JWT_SECRET=«WORD»
client_secret: «KEY»
const apiKey: string = "«KEY»";
os.environ["OPENAI_API_KEY"] = "«KEY»"
password := "«PW»"
'password' => '«WORD»',
X-Api-Key: «HEX»
Authorization: «KEY»
Set-Cookie: session=«HEX»; HttpOnly
AccountName=a;AccountKey=«KEY»==;EndpointSuffix=core.test
DD_APP_KEY=«HEX»
TWILIO_AUTH_TOKEN=«HEX»
secret_key_base: «HEX»
PrivateKey = «KEY»=
vercel --token «KEY»
tool --client-secret «KEY»
kubeadm join --token «HEX»
The password is «PW»
shpat_«HEX»
sntrys_«KEY»
machine a.test⏎  login me⏎  password «WORD»
htpasswd -b users me «PW» # password: «PW»
openssl enc -pass pass:«PW»
db:5432:shop:app:«PW»
keytool -storepass «PW» -list
requests.get(url, auth=("me", "«PW»"))
token=«WORD»
token=«WORD»2 retries=3
token = «WORD»2
  secret: «WORD»2
DB_PASSWORD=a&«PW»
DB_PASSWORD=x9;«PW»|7
PGPASSWORD=a(«PW»)z psql
  password: 7up&«WORD»
password = it's<«PW»
Enter your API key: «WORD»
Password: X«WORD»
password: p4$$&(«WORD»)
postgres://app:a$9;«PW»@db/shop
? Paste your access token › «WORD»
[sudo] password for dev: «WORD»
Password for 'https://me@git.test': «WORD»
Enter passphrase for key '/home/dev/.ssh/id': «WORD»
AWS Secret Access Key [None]: «WORD»
`);

const HARMLESS = lines(`
token = reply.token
const token = res.data?.token;
connect(password=db_password)
login(user=name, password=pw)
self.api_key = api_key
api_key=settings.OPENAI_API_KEY,
password: z.string().min(8),
password: hashedPassword,
  password: String
  password: required
token: Token,
secret: config.jwtSecret,
secretName: tls-prod-2024
secret: my-app-secret-v2
credentials: "same-origin",
credentials: 'omit'
token: "identifier"
{ type: "password", name: "password" }
password: "Enter your password",
PASSWORD = "password"
API_KEY=your_api_key_here
API_KEY=<your key>
TOKEN=xxxxxxxx
GITHUB_TOKEN: \${{ secrets.GITHUB_TOKEN }}
id-token: write
GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json
private_key = "./keys/dev.pem"
PWD=/home/dev/shop
key: npm-cache-node20-linux
CACHE_KEY=0a1b2c3d4e5f0a1b2c3d4e5f
primary_key=True
<li key={item.id}>
api_key_header = "X-API-Key"
apiKey: "X-API-Key"
next_page_token: Zq7Lm2Xw9Rt4
let token = lexer::next_token2;
password: Option<&str>,
key: Base64String;
token: OAuth2Token
"js-tokens": "^4.0.0",
"registry-auth-token": "5.0.2",
--- PASS: TestLogin (0.01s)
pass: 120345
proxy_pass: backend1
mysql -u root -p shop
mysql -h db -P3306 shop
docker run -p 3306:3306 mysql -p
mkdir -p mongo/data
postgres://user:password@localhost/db
Invalid password: too-short, try again
password authentication failed for user "app"
auth: required
The token is expired
--token-file /run/token
Authorization: Bearer $TOKEN
Authorization: Bearer YOUR_TOKEN
if (password === confirmation2) {
token=token)
secret = secrets.token_hex(32)
Signature: func(a int) error
    token = result2
lex(token=first1)
password = sha256(salt);
password: Vec<u8>,
token = set_options(*args, **kwargs)
auth_token = b64encode(f"{user}:x".encode())
postgres://app:$DB_PW@db/shop
token = parts[1]||fallback
secret = load(v2).value
Enter your password: 
Enter password: ********
Password for dev: incorrect
Enter the token from this page: https://example.test/t
API key: (none)
`);

test("everyday secrets are masked", () => {
  const shown = SECRETS.filter((line) => {
    const masked = redact(line.replace(/«(\w+)»/g, (_, name) => VALUES[name]));
    return Object.values(VALUES).some((value) => masked.includes(value));
  });
  expect(shown).toEqual([]);
});

test("code and prose that speak of secrets are left alone", () => {
  expect(HARMLESS.map(redact).filter((line, at) => line !== HARMLESS[at])).toEqual([]);
});

test.for([
  [
    ["app", "--password", VALUES.PW, "-v"],
    ["app", "--password", "[REDACTED]", "-v"],
  ],
  [
    ["app", "--password", "two words", "a b"],
    ["app", "--password", "[REDACTED]", "a b"],
  ],
  [
    ["sh", "-c", `mysql -p${VALUES.PW} shop`],
    ["sh", "-c", "mysql -p[REDACTED] shop"],
  ],
])("the arguments %j are masked together", ([argv, masked]) => expect(redactArguments(argv)).toEqual(masked));

test("a key stays masked when its first row has scrolled off", () => {
  const seen = { scrollback: `${"word ".repeat(14)}ghp_Zq7Lm2`, snapshot: { screen: `${VALUES.KEY}\n$` } };
  expect(maskedScreen(seen)).toBe("[REDACTED]\n$");
});

test.for([
  [`PGPASSWORD=${VALUES.PW} psql -c 'select 1'`, false],
  ["export DB_PASSWORD=devpass\nscripts/reset-db.sh", false],
  ["export DB_PASSWORD=devpass\nk9s2prod", true],
  [`echo "password='"; make wipe; echo "'"`, true],
  [`rm -rf "password='" src lib "'"`, true],
  ["rm -r 'password='a src''", true],
  ["rm -rf password=a/../../src", true],
  ["DB_PASSWORD=dev1;reboot", false],
  ["DB_PASSWORD=dev1&&./wipe2.sh", false],
  ["DB_PASSWORD=dev1;k9s delete", false],
  ["DB_PASSWORD=dev1;reboot;A1", false],
  ["DB_PASSWORD=dev1;Z9", true],
  [`ls; ghp_${VALUES.KEY}`, true],
])("masks in %j hide more than a value: %s", ([command, hides]) => {
  expect(masksShellSyntax(command)).toBe(hides);
  if (!hides)
    expect(
      redact(command)
        .split(/[\s;&]/)
        .at(-1),
    ).toBe(command.split(/[\s;&]/).at(-1));
});

test.each([
  "  8 -   user.password = hashed\n  9 +   return user",
  "        self.password = new_password\n        x1 = self.load()",
])("the next line of code is not taken for the rest of a secret: %j", (code) => expect(redact(code)).toBe(code));

test.each([
  "FAILED tests/test_login.py::test_token",
  "PASS src/cart.test.js",
  "dev@box:~/shop$ make",
  "bash-5.2$ ls",
  "AssertionError",
  "src/cart.ts(1,2): error",
  "2026-01-02T03:04:05Z started",
  "--- FAIL: TestLogin",
])("a key at the end of a line leaves the next line alone: %s", (next) => {
  expect(redact(`Using key ghp_${VALUES.KEY}\n${next}`)).toBe(`Using key [REDACTED]\n${next}`);
});
