// A draw as it is typed: core/internal/form/draw.go reads it.

import type { Draw, ShaderNames } from "../generated/protocol.ts";

/** The fields in the order of the form. One with a hint has a line for each thing that it lists. */
export const drawFields: { key: string; label: string; hint?: string }[] = [
  { key: "size", label: "Size" },
  { key: "groups", label: "Thread groups" },
  { key: "vertexShader", label: "Vertex shader" },
  { key: "depthTest", label: "Depth test" },
  { key: "vertices", label: "Vertices", hint: "one a line, with | between attributes" },
  { key: "positions", label: "Positions", hint: "one for each vertex" },
  { key: "domainPoints", label: "Domain points", hint: "u v w, one a line" },
  { key: "patchConstants", label: "Patch constants", hint: "one a line" },
  { key: "factors", label: "Tessellation factors" },
];

/** The lists of resources, each with the short name that the form gives a member. */
const lists = new Map([
  ["runtimeValues", "runtime"],
  ["constantBuffers", "constants"],
  ["buffers", "buffer"],
  ["textures", "texture"],
  ["samplers", "sampler"],
]);

/** A draw's resources in the order of the form, with their names there. */
export function listResources({ resources }: Draw, names?: ShaderNames) {
  if (names) {
    return names.resources.flatMap((field) => {
      const resource = resources[field.key];
      return resource ? { ...field, resource } : [];
    });
  }
  return [...lists].flatMap(([list, short]) =>
    Object.entries(resources)
      .filter(([key]) => key.split("[")[0] === list)
      .map(([key, resource]) => ({
        key,
        title: key,
        resource,
        name: `${short} ${/\d+/.exec(key) ?? ""}`.trim(),
      }))
      .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })),
  );
}

/** The proposal has a part for all that the shaders use. Each gives way to one that was typed. */
export function drawFor(proposal: Draw, typed: Draw): Draw {
  const merge = <Part>(proposed: Record<string, Part>, given: Record<string, Part>) =>
    Object.fromEntries(
      Object.entries(proposed).map(([key, part]) => [
        key,
        (Object.hasOwn(given, key) ? given[key] : undefined) ?? part,
      ]),
    );
  return {
    fields: merge(proposal.fields, typed.fields),
    resources: merge(proposal.resources, typed.resources),
    uniforms: proposal.uniforms && merge(proposal.uniforms, typed.uniforms ?? {}),
  };
}

export const sidesOf = ({ fields }: Draw) => (fields.size?.match(/0x[\da-f]+|\d+/gi) ?? []).map(Number);
export const pixelsOf = (draw: Draw) => sidesOf(draw).reduce((pixels, side) => pixels * side, 1);

/** Whether a draw is likely to be quick enough to run unasked. */
export const isSmall = (draw: Draw) => pixelsOf(draw) <= 256 * 256;

/** The uniforms that one of the picture's controls sets. */
export const controlledBy = (control: string, names?: ShaderNames) =>
  names?.uniforms.filter((uniform) => uniform.control === control) ?? [];

/** The numbers that are typed for a uniform. */
export const numbersOf = (draw: Draw, name = "") =>
  (draw.uniforms?.[name]?.match(/[^\s,]+/g) ?? []).map(Number);
