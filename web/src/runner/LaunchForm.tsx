import { Fragment } from "preact";
import { useId } from "preact/hooks";
import { addressingModes, typesFor } from "./launch.ts";
import type { Argument, Launch, Refusal, RunData } from "./protocol.ts";

interface Props {
  params: RunData["params"];
  launch: Launch;
  refusal?: Refusal;
  onEdit(launch: Launch): void;
  onEnter(): void;
}

const sizes = [
  ["global", "Global size", ""],
  ["local", "Local size", "auto"],
  ["offset", "Offset", "0"],
] as const;

export function LaunchForm({ params, launch, refusal, onEdit, onEnter }: Props) {
  const messageId = useId();
  /** What every text field has. `name` is that by which a refusal knows it. */
  const field = (name: string, value: string, onText: (text: string) => void) => ({
    value,
    spellcheck: false,
    autocomplete: "off",
    autocapitalize: "off" as const,
    "aria-invalid": refusal?.field === name,
    "aria-describedby": refusal?.field === name ? messageId : undefined,
    onInput: (event: { currentTarget: HTMLInputElement }) => onText(event.currentTarget.value),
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
  const message = (shown: boolean) =>
    shown && (
      <p id={messageId} class="refusal" role="alert">
        {refusal?.message}
      </p>
    );

  const argumentRow = (argument: Argument, i: number) => {
    const { name = "", type = "", exact = false } = params[i] ?? {};
    const edit = (change: Partial<Argument>) =>
      onEdit({ ...launch, args: launch.args.map((old, j) => (j === i ? { ...old, ...change } : old)) });
    const text = (key: "count" | "values") =>
      field(`args[${i}].${key}`, argument[key], (typed) => edit({ [key]: typed }));
    return (
      <Fragment key={i}>
        <code title={`${type} ${name}`}>{name}</code>
        {argument.kind === "local" ? (
          <span class="unit">local</span>
        ) : (
          <select
            aria-label={`Type of ${name}`}
            value={argument.type}
            onChange={(event) => edit({ type: event.currentTarget.value })}
          >
            {typesFor(argument, exact).map((choice) => (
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
        {argument.kind === "buffer" && [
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
            {addressingModes.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        )}
        {message(refusal?.field.startsWith(`args[${i}].`) ?? false)}
      </Fragment>
    );
  };

  return (
    <div class="launch">
      <div class="sizes">
        {sizes.map(([key, label, placeholder]) => (
          <label key={key}>
            {label}
            <input
              placeholder={placeholder}
              {...field(key, launch[key], (typed) => onEdit({ ...launch, [key]: typed }))}
            />
          </label>
        ))}
        {message(sizes.some(([key]) => key === refusal?.field))}
      </div>
      {launch.args.length > 0 && (
        <div class="arguments">
          {["Name", "Type", "Count", "Values"].map((heading) => (
            <span key={heading} class="column" aria-hidden="true">
              {heading}
            </span>
          ))}
          {launch.args.map(argumentRow)}
        </div>
      )}
      {launch.args.some(({ kind }) => kind === "buffer" || kind === "image") && (
        <p class="hint">
          <code>1, 2, 3</code> repeats, <code>0, 2, ...</code> goes on, <code>random</code> is noise.
        </p>
      )}
      {message(refusal?.field === "")}
    </div>
  );
}
