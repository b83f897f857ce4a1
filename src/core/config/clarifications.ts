import * as z from "zod";

/** The keys of the config file that concern clarifications. */
export const clarificationSettings = {
  clarifications: z
    .strictObject({
      dir: z.string().min(1).optional(),
      /** A program and its arguments, run for each new question. */
      on_question: z.array(z.string()).min(1).optional(),
      elicit: z.boolean().default(false),
      expire_minutes: z.number().positive().max(525_600).default(1440),
    })
    .prefault({}),
};
