import type { Tool } from "../../src/tool.js";
import { answerClarification } from "./answer-clarification.js";
import { listClarifications } from "./list-clarifications.js";
import { requestClarification } from "./request-clarification.js";

export const clarificationTools: readonly Tool[] = [requestClarification, listClarifications, answerClarification];
