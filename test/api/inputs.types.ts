// A test for the type checker: each option of the public API is an argument of its tool, of a type that the tool takes.
import type { z } from "zod";
import type * as Api from "../../src/api/public.js";
import type { analyzeCast } from "../../tools/analyze-cast.js";
import type { checkPane } from "../../tools/check-pane.js";
import type { extractSessionContext } from "../../tools/extract-session-context.js";
import type { nudgePane } from "../../tools/nudge-pane.js";
import type { scanPanes } from "../../tools/scan-panes.js";

type SnakeCase<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : Name;

type Given<Options> = Required<Omit<NonNullable<Options>, keyof Api.Settings>>;

/** The options that the tool does not know, or would refuse. */
type Misfits<Options, Tool extends { schema: z.ZodType }, Input = z.input<Tool["schema"]>> = {
  [Name in keyof Given<Options>]: SnakeCase<Name> extends keyof Input
    ? Given<Options>[Name] extends Input[SnakeCase<Name>]
      ? never
      : Name
    : Name;
}[keyof Given<Options>];

type None<Names extends never> = Names;

export type Checked = [
  None<Misfits<Parameters<typeof Api.checkPane>[1], typeof checkPane>>,
  None<Misfits<Parameters<typeof Api.scanPanes>[0], typeof scanPanes>>,
  None<Misfits<Api.NudgeOptions, typeof nudgePane>>,
  None<Misfits<Api.AnalyzeOptions, typeof analyzeCast>>,
  None<Misfits<Api.ContextOptions, typeof extractSessionContext>>,
  // @ts-expect-error An option that the tool lacks is caught.
  None<Misfits<{ dialogID?: string }, typeof nudgePane>>,
  // @ts-expect-error So is one of another type.
  None<Misfits<{ dialogId?: number }, typeof nudgePane>>,
];
