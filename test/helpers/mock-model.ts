import http from "node:http";
import { text as readText } from "node:stream/consumers";
import { anthropic } from "./mock-model/anthropic.js";
import { chat } from "./mock-model/chat.js";
import { gemini } from "./mock-model/gemini.js";
import { responses } from "./mock-model/responses.js";

const wires = [anthropic, responses, chat, gemini];

/**
 * A scripted model on loopback that speaks the Anthropic, OpenAI (Responses and Chat) and Gemini protocols.
 *
 * `script(cue, ...steps)`: once a user message holds `cue`, the model's first turn after it is step 1, its second
 * step 2, and so on; then it says "Done.". `otherwise(step)` answers requests that hold no cue. A step is one of these,
 * or a function (it may be async, to hold the turn) from the request to one:
 *   { text }                              says it
 *   { text, until: promise }              stops after the stream's first event, which for Chat holds the text
 *   { shell: "touch x" }                  runs a command that needs the user's approval
 *   { mcp: "check_pane", args }           calls a watchmate tool
 *   { question, options: ["A", "B"] }     asks the user (Codex: in Plan mode only)
 *   { tool: "Name", args }                calls any tool by the agent's own name for it
 *   { status: 429, message, headers }     fails
 *
 * A request has `api`, `headers`, `body`, `raw`, `prompts` (the user's texts), `results` (the tool results' texts) and
 * `aborted`. An agent's side requests, such as for a title, are answered here and are not among `requests`.
 */
export async function startMockModel() {
  const scripts = new Map();
  const requests = [];
  let fallback = { text: "Done." };

  const stepFor = (turns) => {
    let taken = 0;
    for (let at = turns.length - 1; at >= 0; at--) {
      const { role, text } = turns[at];
      if (role === "assistant" && turns[at - 1]?.role !== "assistant") taken++;
      if (role !== "user") continue;
      const [cue] = [...scripts.keys()]
        .filter((key) => text.includes(key))
        .sort((a, b) => text.lastIndexOf(b) - text.lastIndexOf(a));
      if (cue) return scripts.get(cue)[taken] ?? { text: "Done." };
    }
    return fallback;
  };

  const server = http.createServer(async (incoming, response) => {
    const raw = await readText(incoming);
    const wire = wires.find(({ path }) => incoming.method === "POST" && path.test(incoming.url));
    if (!wire) return sendJson(response, 404, { error: { message: "not found" } });
    const body = JSON.parse(raw);
    const turns = wire.turns(body);
    const textsOf = (role) => turns.filter((turn) => turn.role === role).map((turn) => turn.text);
    const request = {
      api: wire.api,
      url: incoming.url,
      headers: incoming.headers,
      body,
      raw,
      prompts: textsOf("user"),
      results: textsOf("tool"),
      aborted: false,
    };
    response.on("close", () => {
      request.aborted = !response.writableEnded;
    });
    const side = wire.sideReply(body);
    if (!side) requests.push(request);
    const planned = side ?? stepFor(turns);
    const step = typeof planned === "function" ? await planned(request) : planned;
    if (step.status) return sendJson(response, step.status, wire.failure(step), step.headers);
    const reply = wire.reply(step, request);
    if (!Array.isArray(reply)) return sendJson(response, 200, reply);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const events = reply.map(serverEvent);
    if (step.until) {
      response.write(events.shift());
      await step.until;
    }
    response.end(events.join(""));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    script: (cue, ...steps) => scripts.set(cue, steps),
    otherwise: (step) => {
      fallback = step;
    },
    close: () => {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

function serverEvent(event) {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(body));
}
