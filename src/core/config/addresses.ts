import * as z from "zod";

const address = (fits: (url: URL) => boolean, message: string) =>
  z
    .string()
    .trim()
    .refine((given) => URL.canParse(given) && fits(new URL(given)), message);

export const ntfyTopic = address(
  ({ protocol, pathname }) => /^https?:$/.test(protocol) && /\/[\w-]{1,64}$/.test(pathname),
  "must be the address of a topic, such as https://ntfy.example/TOPIC",
);

/** A browser keeps its token for a whole origin, so the page cannot share one under a path. */
const tunnel = address(
  ({ protocol, hostname, href, origin }) =>
    href === `${origin}/` &&
    (protocol === "https:" || (protocol === "http:" && ["127.0.0.1", "localhost"].includes(hostname))),
  "must be an address with no path, such as https://box.example; http is only for 127.0.0.1 and localhost",
).transform((given) => new URL(given).origin);

export const webSettings = { web: z.strictObject({ url: tunnel.optional() }).prefault({}) };
