import { likeC, words } from "./languages.ts";

export const glsl = likeC("glsl", [
  [/^\/\/.*/, "comment"],
  [/^#\s*\w+/, "modifier"],
  [/^"[^"]*"?/, "string"],
  [/^\.?\d(?:e[-+]|[\w.])*/i, "number"],
  [words("true false"), "number"],
  [words("if else for while do switch case default break continue return discard"), "controlKeyword"],
  [
    words(`layout uniform buffer shared in out inout attribute varying const struct precision (?:low|medium|high)p
      flat smooth noperspective centroid patch invariant precise coherent volatile restrict readonly writeonly`),
    "keyword",
  ],
  [
    words(`void bool u?int float double [a-z]\\w*_t (?:[biud]|[fiu]\\d+)?(?:vec|mat)[234](?:x[234])?
      [iu]?(?:sampler|image)[123CB]\\w*`),
    "typeName",
  ],
  [/^\w+(?=\s*\()/, "namespace"],
  [/^gl_\w+/, "labelName"],
  [/^\w+/, null],
]);
