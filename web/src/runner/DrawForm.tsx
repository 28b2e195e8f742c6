import { Fragment } from "preact";
import type { Draw, ShaderNames } from "../generated/protocol.ts";
import { drawFields, listResources } from "./draw.ts";
import { Arguments, breakable, type Fields, type Row } from "./fields.tsx";
import { typesFor } from "./launch.ts";

interface Props {
  draw: Draw;
  names?: ShaderNames;
  fields: Fields;
  /** Gives only the part that was changed, so that the others go on following the shader. */
  onEdit(change: Partial<Draw>): void;
}

const addressingModes = ["repeat", "mirrored_repeat", "clamp_to_edge", "clamp"];
const mostRows = 8;

export function DrawForm({ draw, names, fields, onEdit }: Props) {
  const rows = listResources(draw, names).map(
    ({ key, name, title, resource }): Row => ({
      path: `draw.${key}`,
      name,
      title,
      argument: resource,
      types: typesFor(resource, false),
      modes: addressingModes,
      edit: (change) => onEdit({ resources: { [key]: { ...resource, ...change } } }),
    }),
  );
  // A fragment shader without inputs has no vertices, unless a link has brought some.
  const coversPicture = names?.inputs.length === 0 && draw.fields.vertices === "" && !draw.fields.depthTest;
  const inputs = names?.inputs.map((name) => name || "unused").join(" | ");
  const field = ({ key, label, hint }: (typeof drawFields)[number]) => {
    const value = draw.fields[key];
    const onText = (text: string) => onEdit({ fields: { [key]: text } });
    if (value === undefined || (coversPicture && key !== "size")) return null;
    if (key === "depthTest") {
      return (
        <label class="flag">
          <input
            type="checkbox"
            checked={value === "true"}
            onChange={(event) => onText(String(event.currentTarget.checked))}
          />
          {label}
        </label>
      );
    }
    return hint ? (
      <label class="lines">
        {label} <span>{key === "vertices" && inputs ? <code>{inputs}</code> : hint}</span>
        <textarea
          wrap="off"
          rows={Math.min(value.split("\n").length, mostRows)}
          {...fields.lines(`draw.${key}`, value, onText)}
        />
      </label>
    ) : (
      <label>
        {label}
        <input {...fields.line(`draw.${key}`, value, onText)} />
      </label>
    );
  };
  return (
    <div class="launch">
      {names && names.uniforms.length > 0 && (
        <div class="uniforms">
          {names.uniforms.map(({ name, type }) => (
            <Fragment key={name}>
              <code>{breakable(name)}</code>
              <span class="unit">{type}</span>
              <input
                aria-label={`Value of ${name}`}
                placeholder="zeros"
                {...fields.line(`draw.uniforms.${name}`, draw.uniforms?.[name] ?? "", (text) =>
                  onEdit({ uniforms: { [name]: text } }),
                )}
              />
              {fields.message(`draw.uniforms.${name}`)}
            </Fragment>
          ))}
        </div>
      )}
      <div class="draw-fields">
        {drawFields.map((described) => (
          <Fragment key={described.key}>
            {field(described)}
            {fields.message(`draw.${described.key}`)}
          </Fragment>
        ))}
      </div>
      <Arguments rows={rows} fields={fields} />
      {fields.message("")}
    </div>
  );
}
