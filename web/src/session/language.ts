// The languages that a text may be in. core/language declares them.

import { languages } from "../generated/tables.ts";

type Description = (typeof languages)[number];

export type Language = Description["name"];

const [usual] = languages;

/** Finds a language by its name or an alias, in any case. */
export function findLanguage(name: unknown): Description | undefined {
  const wanted = typeof name === "string" && name.toLowerCase();
  return languages.find((language) => [language.name, ...language.aliases].some((known) => known === wanted));
}

/** The language with this name, or else the default. */
export const describeLanguage = (name: unknown): Description => findLanguage(name) ?? usual;

export const languageNamed = (name: unknown): Language => describeLanguage(name).name;

export type FrontEndName = Exclude<Description["frontEnd"], "none">;

/** Undefined for a language that the compiler reads itself. */
export function frontEndOf(name: Language | undefined): FrontEndName | undefined {
  const { frontEnd } = describeLanguage(name);
  return frontEnd === "none" ? undefined : frontEnd;
}

export const needsClang = (name: Language | undefined): boolean => frontEndOf(name) === "clang";

/** Whether a language has #include, and macros among its build options. */
export const takesHeaders = (name: Language | undefined): boolean => needsClang(name) || name === "glsl";

/** The language that a text is plainly in, if any. What a compiler has made may quote its source, so it goes first. */
export function guessLanguage(source: string): Language | undefined {
  const hasSign = ({ sign }: Description) => new RegExp(sign, "m").test(source);
  const made = languages.filter(({ frontEnd }) => frontEnd !== "clang");
  const written = languages.filter(({ frontEnd }) => frontEnd === "clang");
  return [...made, ...written].find(hasSign)?.name;
}

const kernelHead = new RegExp(languages.map(({ kernelHead }) => kernelHead).join("|"), "gm");

/** The kernels that a text plainly has, for when the compiler has not listed them. */
export function guessKernels(source: string): string[] {
  const names = Array.from(source.matchAll(kernelHead), ([, ...groups]) => groups.join(""));
  return [...new Set(names)];
}

/** A file's name decides its language, or else its text does. */
export function languageOfFile(name: string, source: string): Language {
  const endsName = (extension: string) => name.toLowerCase().endsWith(extension);
  const named = languages.find(({ extensions }) => extensions.some(endsName));
  return named?.name ?? guessLanguage(source) ?? usual.name;
}

/** The options that a file's extension stands for: build options, or the stage of sky.frag and sky.frag.glsl. */
export function optionsOfFile(name: string): { clOptions?: string; shaderStage?: string } {
  const stem = name.toLowerCase().replace(/\.glsl$/, "");
  const lookUp = (tables: Record<string, string>[]) =>
    tables.flatMap((table) => Object.entries(table)).find(([extension]) => stem.endsWith(extension))?.[1];
  return {
    clOptions: lookUp(languages.map((language) => ("implies" in language ? language.implies : {}))),
    shaderStage: lookUp(languages.map((language) => ("stages" in language ? language.stages : {}))),
  };
}
