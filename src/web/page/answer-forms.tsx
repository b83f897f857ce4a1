import { useId, useState } from "preact/hooks";
import type { Receipt } from "../answers.js";
import type { BoardItem } from "../board.js";
import { call } from "./api.js";
import { Confirm, Form, TextBox } from "./parts.js";

interface FormProps {
  item: BoardItem;
  /** `done` is what the card says afterwards. */
  send(done: string, work: () => Promise<Receipt>): void;
}

const shown = ({ id, content_id }: BoardItem) => ({ id, content_id });

export function AnswerForm(props: FormProps) {
  const { takes } = props.item;
  if (takes === "approve") return <Approval {...props} />;
  if (takes === "reply") return <Reply {...props} />;
  if (takes === "clarify") return <Clarification {...props} />;
  return (
    <div class="actions">
      <Dismiss {...props} />
    </div>
  );
}

function Approval({ item, send }: FormProps) {
  const [step, setStep] = useState<"choose" | "confirm" | "deny">("choose");
  const [text, setText] = useState("");
  const lasting = item.lasting !== undefined;
  const approve = () => send("Approved.", () => call("approve", { ...shown(item), lasting }));
  const deny = () => send("Denied.", () => call("deny", { ...shown(item), message: text.trim() || undefined }));
  const back = () => setStep("choose");
  if (step === "confirm") return <Confirm label="Yes, approve" onYes={approve} onCancel={back} />;
  if (step === "deny")
    return (
      <Form onSubmit={deny}>
        <TextBox label="What should it do instead? (optional)" value={text} onChange={setText} takesFocus />
        <div class="actions">
          <button type="button" onClick={back}>
            Cancel
          </button>
          <button type="submit" class="primary">
            {text.trim() ? "Deny and send" : "Deny"}
          </button>
        </div>
      </Form>
    );
  const needsCare = item.risk === "high" || item.truncated || lasting;
  return (
    <div class="actions">
      <button type="button" onClick={() => setStep("deny")}>
        Deny…
      </button>
      <button type="button" class={needsCare ? "" : "primary"} onClick={needsCare ? () => setStep("confirm") : approve}>
        {lasting ? "Approve" : "Approve once"}
        {needsCare && "…"}
      </button>
    </div>
  );
}

function Reply({ item, send }: FormProps) {
  const [picked, setPicked] = useState<string[]>([]);
  const [text, setText] = useState("");
  // A dialog of several questions takes one line for each.
  const lines = item.dialog === "question" && !item.options?.length ? item.subject.split("\n").length : 1;
  const answers = text.trim() ? [text.trim()] : picked;
  const reply = () => answers.length > 0 && send("Answered.", () => call("reply", { ...shown(item), answers }));
  const pick = (labels: string[]) => {
    setPicked(labels);
    setText("");
  };
  return (
    <Form onSubmit={reply}>
      <Choices options={item.options ?? []} picked={text.trim() ? [] : picked} many={item.multi_select} onPick={pick} />
      <TextBox
        label={
          lines > 1 ? "Your answers, one on each line" : item.options?.length ? "Or your own words" : "Your answer"
        }
        value={text}
        onChange={setText}
      />
      <div class="actions">
        <Dismiss item={item} send={send} />
        <button type="submit" class="primary" disabled={answers.length === 0}>
          Send answer
        </button>
      </div>
    </Form>
  );
}

function Clarification({ item, send }: FormProps) {
  const [given, setGiven] = useState(new Map<string, { answer: string; isTyped: boolean }>());
  const questions = item.clarification?.questions ?? [];
  const responses = [...given].flatMap(([question_id, { answer }]) => (answer.trim() ? { question_id, answer } : []));
  const isWhole = questions.every(
    ({ question_id, type, answer }) => type === "optional" || answer || given.get(question_id)?.answer.trim(),
  );
  const canSend = isWhole && (responses.length > 0 || questions.some(({ answer }) => answer));
  return (
    <Form onSubmit={() => canSend && send("Answered.", () => call("clarify", { ...shown(item), responses }))}>
      {questions.map(({ question_id: id, text, context, type, options = [], current_assumption, answer: earlier }) => {
        const { answer = "", isTyped = false } = given.get(id) ?? {};
        const set = (answer: string, isTyped: boolean) => setGiven(new Map(given).set(id, { answer, isTyped }));
        const choices = [...new Set([...options, ...(current_assumption ? [current_assumption] : [])])];
        return (
          <fieldset class="stack" key={id}>
            <legend class="prose">
              {text} {type === "optional" && <span class="muted">(optional)</span>}
            </legend>
            {context && <p class="prose muted">{context}</p>}
            {earlier && <p class="prose muted">Answered so far: {earlier}</p>}
            <Choices
              options={choices}
              assumed={current_assumption}
              picked={isTyped ? [] : [answer]}
              onPick={([label = ""]) => set(label, false)}
            />
            <TextBox
              label={choices.length > 0 ? "Or your own words" : "Your answer"}
              value={isTyped ? answer : ""}
              onChange={(words) => set(words, true)}
            />
          </fieldset>
        );
      })}
      <div class="actions">
        <button type="submit" class="primary" disabled={!canSend}>
          Send answer
        </button>
      </div>
    </Form>
  );
}

function Dismiss({ item, send }: FormProps) {
  return (
    <button type="button" onClick={() => send("Dismissed.", () => call("deny", shown(item)))}>
      Dismiss
    </button>
  );
}

interface ChoicesProps {
  options: string[];
  picked: string[];
  many?: boolean | undefined;
  assumed?: string | undefined;
  onPick(labels: string[]): void;
}

function Choices({ options, picked, many, assumed, onPick }: ChoicesProps) {
  const name = useId();
  const toggled = (label: string) => options.filter((each) => picked.includes(each) !== (each === label));
  return (
    <>
      {options.map((label) => (
        <label class="choice" key={label}>
          <input
            type={many ? "checkbox" : "radio"}
            name={name}
            checked={picked.includes(label)}
            onChange={() => onPick(many ? toggled(label) : [label])}
          />
          <span>
            {label} {label === assumed && <span class="muted">(its assumption)</span>}
          </span>
        </label>
      ))}
    </>
  );
}
