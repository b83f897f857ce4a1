import path from "node:path";
import { runTool } from "../../src/core/tool.js";
import { loadTool } from "../../tools/index.js";
import { sandbox } from "../helpers/test-sandbox.js";

/** The three tools in this process, each call on a new host, so that only the files carry state. */
export function desk(env = {}) {
  const box = sandbox(env);
  const call = async (name, args) => (await runTool(await loadTool(name), args, await box.context())).data;
  return {
    box,
    put: (name, text) => box.write(path.join(box.env.WATCHMATE_CLARIFICATIONS_DIR, name), text),
    ask: (agent_id, asked, more = {}) => {
      const questions = [asked].flat().map((each) => (typeof each === "string" ? { text: each } : each));
      return call("request_clarification", { agent_id, questions, wait_seconds: 0, ...more });
    },
    resume: (request_id, more = {}) => call("request_clarification", { request_id, wait_seconds: 0, ...more }),
    answer: (request_id, answers, more = {}) => {
      const responses = Object.entries(answers).map(([question_id, answer]) => ({ question_id, answer }));
      return call("answer_clarification", { request_id, responses, ...more });
    },
    list: (args = {}) => call("list_clarifications", args),
  };
}
