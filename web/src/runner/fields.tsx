// The parts that the forms for a launch and for a draw share.

import { useId } from "preact/hooks";
import type { Argument, Refusal } from "../generated/protocol.ts";
import { nullPointer, sameAs } from "./launch.ts";

export type Fields = ReturnType<typeof useFields>;

/** Makes a form's fields, each under the name by which a refusal knows it. */
export function useFields(refusal: Refusal | undefined, onEnter: () => void) {
  const messageId = useId();
  const lines = (name: string, value: string, onText: (text: string) => void) => ({
    value,
    spellcheck: false,
    autocomplete: "off",
    autocapitalize: "off" as const,
    "aria-invalid": refusal?.field === name,
    "aria-describedby": refusal?.field === name ? messageId : undefined,
    onInput: (event: { currentTarget: { value: string } }) => onText(event.currentTarget.value),
  });
  const line = (name: string, value: string, onText: (text: string) => void) => ({
    ...lines(name, value, onText),
    onKeyDown: (event: KeyboardEvent) => event.key === "Enter" && onEnter(),
    // A text field would run the lines of a pasted column together, or keep only the first.
    onPaste(event: ClipboardEvent & { currentTarget: HTMLInputElement }) {
      const { currentTarget: input, clipboardData } = event;
      const pasted = clipboardData?.getData("text").trim().replace(/\s+/g, " ");
      if (!pasted) return;
      event.preventDefault();
      input.setRangeText(pasted, input.selectionStart ?? 0, input.selectionEnd ?? 0, "end");
      onText(input.value);
    },
  });
  /** The refusal, if it is about one of these fields or a part of one. */
  const message = (...names: string[]) =>
    names.some((name) => `${refusal?.field}.`.startsWith(`${name}.`)) && (
      <p id={messageId} class="refusal" role="alert">
        {refusal?.message}
      </p>
    );
  return { line, lines, message };
}

export interface Row {
  /** The start of its fields' names. */
  path: string;
  name: string;
  title: string;
  argument: Argument;
  types: string[];
  /** The choices for a sampler. */
  modes: string[];
  /** The other buffers that a pointer may lead into. */
  buffers?: [place: string, name: string][];
  edit(change: Partial<Argument>): void;
}

/** A table of buffers, values, images and samplers. */
export function Arguments({ rows, fields }: { rows: Row[]; fields: Fields }) {
  if (rows.length === 0) return null;
  const has = (kind: Argument["kind"]) => rows.some(({ argument }) => argument.kind === kind);
  return (
    <>
      <div class={has("image") ? "arguments with-images" : "arguments"}>
        {["Name", "Type", "Count", "Values"].map((heading) => (
          <span key={heading} class="column" aria-hidden="true">
            {heading}
          </span>
        ))}
        {rows.map((row) => (
          <ArgumentRow key={row.path} {...row} fields={fields} />
        ))}
      </div>
      {(has("buffer") || has("image")) && (
        <p class="hint">
          <code>1, 2, 3</code> repeats, <code>0, 2, ...</code> goes on, <code>1 ... 8</code> is a range,{" "}
          <code>random</code> is noise.
        </p>
      )}
    </>
  );
}

/** Lets a long name wrap between its words. */
export const breakable = (name: string) =>
  name.split(/(?<=[_.])|(?<=[a-z])(?=[A-Z])/).flatMap((word) => [word, <wbr />]);

function ArgumentRow({ fields, ...row }: Row & { fields: Fields }) {
  const { path, name, title, argument, types, modes, buffers = [], edit } = row;
  const hasElements = argument.type !== sameAs && argument.type !== nullPointer;
  const text = (key: "count" | "values") =>
    fields.line(`${path}.${key}`, argument[key], (typed) => edit({ [key]: typed }));
  return (
    <>
      <code title={title}>{breakable(name)}</code>
      {argument.kind === "local" ? (
        <span class="unit">local</span>
      ) : (
        <select
          aria-label={`Type of ${name}`}
          value={argument.type}
          onChange={(event) => edit({ type: event.currentTarget.value })}
        >
          {types.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      )}
      {argument.kind === "value" && (
        <input class="wide" aria-label={`Value of ${name}`} {...text("values")} />
      )}
      {argument.kind === "local" && [
        <input aria-label={`Bytes of ${name}`} inputmode="numeric" {...text("count")} />,
        <span class="unit">bytes</span>,
      ]}
      {argument.type === nullPointer && <span class="wide" />}
      {argument.type === sameAs && (
        <span class="wide shared">
          <select
            aria-label={`Buffer of ${name}`}
            value={argument.values}
            onChange={(event) => edit({ values: event.currentTarget.value })}
          >
            {buffers.map(([place, name]) => (
              <option key={place} value={place}>
                {name}
              </option>
            ))}
          </select>
          <span class="unit">+</span>
          <input aria-label={`Offset of ${name}`} inputmode="numeric" placeholder="0" {...text("count")} />
          <span class="unit">bytes</span>
        </span>
      )}
      {argument.kind === "buffer" &&
        hasElements && [
          <input aria-label={`Count of ${name}`} inputmode="numeric" placeholder="auto" {...text("count")} />,
          <input aria-label={`Values of ${name}`} placeholder="zeros" {...text("values")} />,
        ]}
      {argument.kind === "image" && [
        <input aria-label={`Size of ${name}`} {...text("count")} />,
        <input aria-label={`Values of ${name}`} placeholder="zeros" {...text("values")} />,
      ]}
      {argument.kind === "sampler" && (
        <select
          class="wide"
          aria-label={`Addressing of ${name}`}
          value={argument.values}
          onChange={(event) => edit({ values: event.currentTarget.value })}
        >
          {modes.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      )}
      {fields.message(path)}
    </>
  );
}
