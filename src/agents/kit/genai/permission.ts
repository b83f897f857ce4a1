// What the permission dialogs of Gemini CLI and its forks word alike.

/** How the note starts that stands for lines which did not fit. */
export const HIDDEN_LINES = String.raw`\.{3} (?:first |last )?\d+ (?:lines? )?hidden`;

/** The file in the heading of an edit, after the tool's name. */
export function editedFile(heading: string): string {
  return heading.replace(/^Writing to /, "").split(": ")[0] ?? "";
}

/** The addresses that a dialog's text lists, one a line. */
export function urlsToFetch(text: string): string | undefined {
  return /URLs to fetch: (.*) Do you want/
    .exec(text)?.[1]
    ?.split(/(?:^| )- /)
    .filter(Boolean)
    .map((url) => url.replaceAll(" ", ""))
    .join("\n");
}
