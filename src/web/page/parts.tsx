import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

export type Tone = "good" | "warn" | "bad" | "info" | "plain";

const LINES_AT_FIRST = 1500;

export function Pill({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <span class={`pill ${tone}`}>{children}</span>;
}

export function Note({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <p class={`note ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {typeof children === "string" ? <WithCode text={children} /> : children}
    </p>
  );
}

export function Empty({ title, children }: { title: string; children: string }) {
  return (
    <div class="empty" role="status">
      <h2>{title}</h2>
      <p>
        <WithCode text={children} />
      </p>
    </div>
  );
}

/** Only for watchmate's own sentences and an agent's prose. A command is never shown through it. */
export function WithCode({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}

/** Every line is shown whole, and wrapped where it is long. */
export function Diff({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  const lines = text.replace(/\n$/, "").split("\n");
  const shown = isWhole ? lines : lines.slice(0, LINES_AT_FIRST);
  return (
    <>
      <pre class="diff">
        {shown.map((line, at) => (
          <span key={at} class={kindOf(line)}>{`${line}\n`}</span>
        ))}
      </pre>
      {shown.length < lines.length && (
        <button type="button" onClick={() => setWhole(true)}>
          Show the other {lines.length - shown.length} lines
        </button>
      )}
    </>
  );
}

/** An agent's dialog puts a line's number before its sign. */
function kindOf(line: string): string {
  if (line.startsWith("@@ ")) return "hunk";
  const sign = /^(?:\s*\d+ +)?([+-])/.exec(line)?.[1];
  return sign === "+" ? "added" : sign === "-" ? "removed" : "";
}

interface TextBoxProps {
  label: string;
  value: string;
  onChange(value: string): void;
  takesFocus?: boolean;
}

/** Ctrl-Enter or Cmd-Enter sends its form. */
export function TextBox({ label, value, onChange, takesFocus }: TextBoxProps) {
  const box = useFocus<HTMLTextAreaElement>(takesFocus);
  return (
    <textarea
      ref={box}
      aria-label={label}
      placeholder={label}
      rows={2}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
      }}
    />
  );
}

export function Form({ onSubmit, children }: { onSubmit(): void; children: ComponentChildren }) {
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** Asks once more. Cancel lies where the first button was, and has the focus, so a double tap or Enter does nothing. */
export function Confirm({ label, onYes, onCancel }: { label: string; onYes(): void; onCancel(): void }) {
  const cancel = useFocus<HTMLButtonElement>(true);
  return (
    <div class="actions">
      <button type="button" class="danger" onClick={onYes}>
        {label}
      </button>
      <button type="button" ref={cancel} onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}

export function useFocus<Target extends HTMLElement>(isWanted: boolean | undefined) {
  const target = useRef<Target>(null);
  useEffect(() => {
    if (isWanted) target.current?.focus();
  }, [isWanted]);
  return target;
}
