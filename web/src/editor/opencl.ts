import { likeC, type Rule, words } from "./languages.ts";

const rules: Rule[] = [
  [/^\/\/.*/, "comment"],
  [/^#\s*\w+/, "modifier"],
  [/^(?:"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?)/, "string"],
  [/^\.?\d(?:[ep][-+]|[\w.])*/i, "number"],
  [words("true false NULL"), "number"],
  [words("if else for while do switch case default break continue return goto"), "controlKeyword"],
  [
    words(`(?:__)?(?:kernel|global|local|constant|private|generic|read_only|write_only|read_write)
      const volatile restrict static inline extern typedef struct union enum sizeof __attribute__`),
    "keyword",
  ],
  [
    words(`(?:u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)? void bool signed unsigned
      [a-z]\\w*_t atomic_(?:u?int|u?long|float|double|flag)`),
    "typeName",
  ],
  [/^\w+(?=\s*\()/, "namespace"],
  [/^\w+/, null],
];

export const opencl = likeC("opencl", rules);
