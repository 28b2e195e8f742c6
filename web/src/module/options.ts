// The wasm passes over what it does not know, and JSON drops what it cannot hold. Either would
// turn a caller's mistake into a default, so the shape of the options is checked here.

import { menuOptions, toolbarOptions } from "../generated/tables.ts";
import { isSize } from "../session/options.ts";

const declared = [...toolbarOptions, ...menuOptions, { key: "language", kind: "language" } as const];

type Shape = [what: string, fits: (value: unknown) => boolean];

const text: Shape = ["a string", (value) => typeof value === "string"];

const shapes: Record<(typeof declared)[number]["kind"], Shape> = {
  switch: ["true or false", (value) => typeof value === "boolean"],
  choice: text,
  width: ["an integer", Number.isInteger],
  size: ["a list of three integers", isSize],
  gpu: text,
  language: [
    '"llvm", "visa", "spirv", "glsl" or "gen"',
    (value) => ["llvm", "visa", "spirv", "glsl", "gen"].includes(value as string),
  ],
  text,
};

/** Throws a TypeError for an unknown name or a value of the wrong type. The compiler judges the values. */
export function checkOptions(options: unknown): void {
  if (options === undefined || options === null) return;
  if (typeof options !== "object" || Symbol.iterator in options) {
    throw new TypeError('the options must be an object, such as { target: "dg2" }');
  }
  for (const [name, value] of Object.entries(options)) {
    const option = declared.find(({ key }) => key === name);
    if (!option) {
      const known = declared.map(({ key }) => key).join(", ");
      throw new TypeError(`there is no option named "${name}": the options are ${known}`);
    }
    const [what, fits] = shapes[option.kind];
    const isGiven = value !== undefined && value !== null;
    if (isGiven && !fits(value)) throw new TypeError(`the option "${name}" must be ${what}`);
  }
}

/** The same for those of a run. */
export function checkRunOptions(options: unknown): void {
  if (typeof options !== "object" || options === null || Symbol.iterator in options) {
    checkOptions(options);
    return;
  }
  const { checks, profile, ...others }: Record<string, unknown> = { ...options };
  if (typeof (checks ?? "") !== "string") throw new TypeError('the option "checks" must be "all" or "none"');
  if (typeof (profile ?? false) !== "boolean")
    throw new TypeError('the option "profile" must be true or false');
  if (others.language === "gen") throw new TypeError("Gen assembly alone does not say how it is launched");
  checkOptions(others);
}
