// What a paired browser can ask for. Each route has its schema and one call inward.
import * as z from "zod";
import type { PaneContext } from "../panes/context.js";
import { WatchmateError } from "../text/errors.js";
import { describeIssues } from "../text/validation.js";
import { activitySince } from "../workflows/activity/index.js";
import { approve, clarify, deny, message, reply } from "./answers.js";
import { forPage } from "./board.js";
import { changesSince, checkpointsIn, undoAsShown } from "./checkpoints.js";

const id = z.string().regex(/^[0-9a-f]{1,64}$/, "must be an id");
const words = z.string().trim().min(1).max(20_000);
const item = { id, content_id: id };

function route<Shape extends z.ZodRawShape, Data>(
  shape: Shape,
  run: (args: z.output<z.ZodObject<Shape>>, context: PaneContext) => Promise<Data>,
) {
  const schema = z.strictObject(shape);
  return (body: z.input<typeof schema>, context: PaneContext) => run(parsed(schema, body), context);
}

const routes = {
  approve: route({ ...item, lasting: z.boolean().optional() }, approve),
  deny: route({ ...item, message: words.optional() }, deny),
  reply: route({ ...item, answers: z.array(words).min(1).max(50) }, reply),
  clarify: route(
    { ...item, responses: z.array(z.strictObject({ question_id: z.string().max(200), answer: words })).max(200) },
    clarify,
  ),
  message: route({ key: id, text: words }, message),
  activity: route({ hours: z.int().min(1).max(168) }, ({ hours }, context) =>
    activitySince(context.now() - hours * 3_600_000, undefined, context),
  ),
  checkpoints: route(
    {
      cwd: z
        .string()
        .max(4096)
        .regex(/^\/[^\0]*$/, "must be an absolute folder"),
    },
    checkpointsIn,
  ),
  changes: route({ id }, changesSince),
  undo: route({ id, plan_id: id }, undoAsShown),
};

export type Routes = typeof routes;

/** The one exit, at which secrets are masked. */
export async function callRoute(name: string, body: unknown, context: PaneContext): Promise<unknown> {
  if (!Object.hasOwn(routes, name)) throw new WatchmateError("not_found", "There is no such call.", "Reload the page.");
  return forPage(await routes[name as keyof Routes](body as never, context));
}

export function parsed<Schema extends z.ZodObject>(schema: Schema, body: unknown): z.output<Schema> {
  const result = schema.safeParse(body, { reportInput: true });
  if (result.success) return result.data;
  throw new WatchmateError("usage", describeIssues(result.error, schema, "field"), "");
}
