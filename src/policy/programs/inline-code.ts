// Code in another language is never routine. These few signs only make it high.
import { isSecret } from "../../project/secret-files.js";
import { isControl } from "../files/kinds.js";
import { CONTROLS, DESTROYS, high, type RiskFinding, SECRETS, UNSEEN_CODE } from "../finding.js";

const DESTRUCTIVE_QUERY = new RegExp(
  [
    /\bdrop\s+(?:table|database|schema|index|view|column|user|role|owned|keyspace|collection)\b/,
    /\btruncate\s+(?:table\s|\w+\s*(?:[;,"']|$|cascade|restart))\b/,
    /\b(?:alter\s+table\s+\S+\s+drop|delete\s+from|detach\s+delete|flushall|flushdb)\b/,
    /\.(?:drop\w*|deleteMany|destroy_all|delete_all)\b/,
    /\.all\(\)\.delete\(/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

export const destroysData = (query: string): boolean =>
  DESTRUCTIVE_QUERY.test(query) || /\btruncate\s+table\b/i.test(query);

export function alarmInCode(code: string): RiskFinding | undefined {
  if (/\b(?:rmtree|rimraf|rm_rf|removeSync)\b|\brm(?:dir)?Sync\b|\brm -[a-z]*r/.test(code))
    return high("deletes a folder or many files");
  if (destroysData(code)) return DESTROYS;
  if (/\b(?:exec|eval)\s?\(.{0,80}(?:urlopen|b64decode|atob|fetch\(|requests\.get|base64)/.test(code))
    return UNSEEN_CODE;
  if (/\((?:dict\()?(?:os\.environ|process\.env)\)/.test(code)) return SECRETS;
  const paths = [...code.matchAll(/["'`]([\w~./-]{3,200})["'`]/g)]
    .map(([, path]) => `/${path}`)
    .filter((path) => /^\/.*[./]/.test(path))
    .slice(0, 500);
  if (paths.some(isSecret)) return SECRETS;
  return /write|append|["'][wa]["']/i.test(code) && paths.some(isControl) ? CONTROLS : undefined;
}
