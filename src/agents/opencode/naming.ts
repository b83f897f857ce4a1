/** What a fork of OpenCode calls by other names. */
export interface Naming {
  /** The name of its folders among the user's config and data, of its config file and of its database. */
  name: string;
  /** What its terminal title starts with, before the session's. */
  titleStart: string;
  /** Only the release's number tells whose an exported session is. */
  isOwnRelease(major: number): boolean;
}
