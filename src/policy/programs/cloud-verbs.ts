// The tools of cloud providers have hundreds of subcommands, and name them alike.
import { wordSet } from "../../text/word-set.js";
import { DESTROYS, OTHER, PUBLISHES, READS, REMOTE, SECRETS, unknown } from "../finding.js";
import { isDryRun } from "./alarms.js";
import { destroysData } from "./inline-code.js";
import { type Options, parseOptions } from "./options.js";
import { type Program, uses } from "./program.js";
import { secretsIn } from "./table.js";

export const CLOUD_VALUED =
  "-a -p -n -g -o -e -s --app --profile --region --project --output --query --name --resource-group --zone --format --endpoint-url --env --stage --context --service";
const LOOKS = wordSet(
  "list ls lsd lsl describe get show info tail whoami version view inspect head filter lookup read du stat help",
);
/** These look when they stand last. Before another word they name a group, as in `aws logs delete-log-group`. */
const LOOKS_IF_LAST = wordSet("log logs status search history ps releases");
const CHANGES = wordSet(`
  create delete del deletefile destroy remove rm rb rmdir mb mv cp sync rsync put set setacl setpolicy unset add update upgrade
  modify edit patch apply deploy redeploy publish promote release rollback up down scale resize restart reboot start stop
  terminate kill run invoke exec execute submit send attach detach associate disassociate authorize revoke register
  deregister enable disable import restore reset purge rotate renew regenerate change batch cancel deallocate upload push ssh
  copy move swap suspend resume schedule drain on off prune reconcile transact tag untag retry replace failover transfer
  grant flush clear write accept reject assign allocate activate deactivate abort archive confirm`);
/** These also name groups, as in `gcloud run services list`. */
const GROUPS = wordSet("run batch deploy release tag schedule transfer");
const CREDENTIALS = wordSet(`
  secret secrets token tokens password passwords credential credentials creds key keys kubeconfig connection sas decrypt`);
/** Listings that print an application's environment, in which there are often credentials. */
const SETTINGS = wordSet(`
  appsettings settings variable variables env environment config configuration configurations parameter parameters client
  function functions definition template attribute userdata value values uri url publishing`);

export const byVerb: Program = ({ name, args }) => {
  const options = parseOptions(args, CLOUD_VALUED);
  const { operands, has } = options;
  const path = operands.slice(0, name === "aws" ? 2 : 6).map((operand) => operand.toLowerCase());
  const words = path.flatMap((word) => (/^[a-z][a-z\d:-]*$/.test(word) ? word.split(":") : []));
  const verb = verbAmong(name === "aws" ? words.slice(1) : words);
  const parts = words.flatMap((word) => word.split("-"));
  if (printsCredentials(name, words, verb, options)) return [SECRETS];
  if (destroysData(args.join(" "))) return [DESTROYS];
  const [from = "", to = ""] = operands.slice(-2);
  if (/^(?:cp|get)$/.test(verb ?? "") && /^\w+:\/\//.test(from) && !/^\w+:\/\//.test(to))
    return [OTHER, ...uses("receive", [to]), ...secretsIn(args)];
  if (has("--local") || isDryRun(args)) return [OTHER];
  if (has("--prod") && !words.includes("build")) return [PUBLISHES];
  // Heroku's `ps:type web=large` and its like set what they are given.
  if (verb ? CHANGES.has(verb) : name === "heroku" && operands.some((operand) => operand.includes("=")))
    return [REMOTE];
  if (!verb) return [name === "vercel" && operands.length === 0 ? PUBLISHES : OTHER];
  const describesApp = name === "gcloud" && verb === "describe" && words.includes("run");
  if (describesApp || parts.some((part) => SETTINGS.has(part) && !(name === "gcloud" && part === "config")))
    return [unknown("shows settings that may hold credentials")];
  // A later verb may be the real one, and some commands that get a thing also write it to a file.
  const unsure =
    words.slice(words.indexOf(verb) + 1 || words.length).some((word) => CHANGES.has(word)) ||
    has("--endpoint-url") ||
    (verb === "get" && (name === "s3cmd" || parts.includes("object") || (name === "aws" && hasOutfile(args))));
  return [unsure ? OTHER : READS, ...secretsIn(args)];
};

function verbAmong(words: readonly string[]): string | undefined {
  const firsts = words.map((word) => word.replace(/^(?:admin|batch|force)-/, "").split("-")[0] ?? "");
  const isVerb = (word: string): boolean => LOOKS.has(word) || CHANGES.has(word);
  const verb = firsts.find((word, at) => isVerb(word) && !(GROUPS.has(word) && firsts.slice(at + 2).some(isVerb)));
  return verb ?? words.slice(-1).find((word) => LOOKS_IF_LAST.has(word));
}

function printsCredentials(
  name: string,
  words: readonly string[],
  verb: string | undefined,
  { flags }: Options,
): boolean {
  if (
    flags.some((flag) =>
      /^--(?:with-decryption|(?:show|include|reveal)-?(?:value|secret|password|key)|reveal$)/.test(flag),
    )
  )
    return true;
  const line = words.join(" ");
  if (/assume-role|\bconfigure get|\benv (?:pull|get|list)|\bvariables$|\bconfig(?: get)?$/.test(line))
    return name !== "gcloud";
  if (name === "rclone" && words[0] === "config") return !/^(?:file|paths)$/.test(words[1] ?? "");
  const nouns = (name === "aws" ? words.slice(1) : words)
    .flatMap((word) => word.split("-"))
    .filter((part) => CREDENTIALS.has(part));
  if (nouns.length === 0 || (verb && CHANGES.has(verb))) return false;
  // These list or describe secrets without their values. Azure's listings of keys do give them.
  const namesOnly =
    name === "az" ? nouns.join() === "secret" : name === "aws" || nouns.every((noun) => /^(?:secret|key)/.test(noun));
  return !(namesOnly && /^(?:list|ls|describe)$/.test(verb ?? ""));
}

/** In the AWS CLI every long option takes a value, so a third bare word is a file to write. */
function hasOutfile(args: readonly string[]): boolean {
  return args.filter((arg, at) => !arg.startsWith("-") && !/^--(?!no-)[^=]+$/.test(args[at - 1] ?? "")).length > 2;
}
