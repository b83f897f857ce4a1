/** The version of the two file formats. A file without one is the plain protocol, which version 1 only adds to. */
export const FORMAT_VERSION = 1;

/** An id becomes a file name, so it can hold no separator and cannot start with a dot or a dash. */
export const ID_PATTERN = /^\w[\w.@+-]{0,119}$/;

export const QUESTION_TYPES = ["blocking", "required", "optional"] as const;
export const STATUSES = ["pending", "answered", "expired", "cancelled"] as const;
export type Status = (typeof STATUSES)[number];

/** `unknown` is a script, or a person who had no terminal or wrote the file by hand. */
export const ANSWERERS = ["person", "agent", "unknown"] as const;
export type Answerer = (typeof ANSWERERS)[number];

export interface Question {
  question_id: string;
  text: string;
  context?: string | undefined;
  type: (typeof QUESTION_TYPES)[number];
  options?: string[] | undefined;
  current_assumption?: string | undefined;
}

export interface QuestionAnswer {
  question_id: string;
  answer: string;
  context?: string | undefined;
  reasoning?: string | undefined;
  additional_context?: string | undefined;
  /** Only where this answer is from an earlier reply, of another kind of answerer than the last. */
  answerer?: Answerer | undefined;
  /** Nobody answered: this is the asker's own assumption. */
  assumed?: true;
}

/** What the asker says about its work. */
export interface AskerSituation {
  blocked_at?: string | undefined;
  reason?: string | undefined;
  current_state?: string | undefined;
  can_resume_with?: string | undefined;
  work_continues?: boolean | undefined;
  parallel_work_available?: string | boolean | undefined;
}

/** Where the asker runs, as far as that could be established. */
export interface Asker {
  session?: string | undefined;
  pane?: string | undefined;
  project?: string | undefined;
  task?: string | undefined;
  /** The session, or else the pane, that gave the asker its task. */
  parent?: string | undefined;
}

/** A pair of files, as read. */
export interface Clarification extends AskerSituation, Asker {
  request_id: string;
  agent_id: string;
  status: Status;
  timestamp: string;
  expires_at?: string | undefined;
  questions: Question[];
  responses: QuestionAnswer[];
  answered_by?: string | undefined;
  answerer?: Answerer | undefined;
  /** The lines of a hand-written question file that the protocol has no field for. */
  other_fields?: string | undefined;
  /** In a listing: the asker works for the caller. */
  own_worker?: true;
  additional_context?: string | undefined;
  /** Why a response file that is there does not end the wait. */
  note?: string | undefined;
}

/** The questions that keep a request open. */
export function unanswered(questions: readonly Question[], answers: readonly QuestionAnswer[]): Question[] {
  return questions.filter(
    ({ question_id, type }) => type !== "optional" && !answers.some((answer) => answer.question_id === question_id),
  );
}
