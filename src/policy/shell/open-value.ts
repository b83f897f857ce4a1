// An open value is one that is only known when the command runs, such as a variable from the environment. It travels
// inside plain strings, behind a private-use character. A command that holds this character is merely less well known.
const MARK = "\uE000";

export const openValue = (source: string): string => MARK + source.replace(/[\s/]/g, "_").slice(0, 80);
export const isOpen = (text: string): boolean => text.includes(MARK);
export const withoutMarks = (text: string): string => text.replaceAll(MARK, "");
