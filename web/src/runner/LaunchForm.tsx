import { Arguments, type Fields, type Row } from "./fields.tsx";
import { addressingModes, typesFor } from "./launch.ts";
import type { Launch, RunData } from "./protocol.ts";

interface Props {
  params: RunData["params"];
  launch: Launch;
  fields: Fields;
  onEdit(launch: Launch): void;
}

const sizes = [
  ["global", "Global size", ""],
  ["local", "Local size", "auto"],
  ["offset", "Offset", "0"],
] as const;

export function LaunchForm({ params, launch, fields, onEdit }: Props) {
  const rows = launch.args.map((argument, i): Row => {
    const { name = "", type = "", exact = false } = params[i] ?? {};
    return {
      path: `args[${i}]`,
      name,
      title: `${type} ${name}`,
      argument,
      types: typesFor(argument, exact),
      modes: addressingModes,
      edit: (change) =>
        onEdit({ ...launch, args: launch.args.map((old, j) => (j === i ? { ...old, ...change } : old)) }),
    };
  });
  return (
    <div class="launch">
      <div class="sizes">
        {sizes.map(([key, label, placeholder]) => (
          <label key={key}>
            {label}
            <input
              placeholder={placeholder}
              {...fields.line(key, launch[key], (typed) => onEdit({ ...launch, [key]: typed }))}
            />
          </label>
        ))}
        {fields.message(...sizes.map(([key]) => key))}
      </div>
      <Arguments rows={rows} fields={fields} />
      {fields.message("")}
    </div>
  );
}
