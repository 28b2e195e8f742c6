// Highlighting. Each language is a list of patterns, of which the first that matches wins.

import { StreamLanguage, type StringStream } from "@codemirror/language";

export type Rule = [pattern: RegExp, tag: string | null];

/** Passes one token, and gives its tag. */
export function firstMatch(stream: StringStream, rules: Rule[]): string | null {
  if (stream.eatSpace()) return null;
  for (const [pattern, tag] of rules) if (stream.match(pattern)) return tag;
  stream.next();
  return null;
}

function language(name: string, comment: string, rules: Rule[]) {
  return StreamLanguage.define({
    name,
    languageData: { commentTokens: { line: comment } },
    token: (stream) => firstMatch(stream, rules),
  });
}

/** A language with C's two kinds of comment. */
export function likeC(name: string, rules: Rule[]) {
  return StreamLanguage.define({
    name,
    languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } } },
    startState: () => ({ inComment: false }),
    token(stream, state) {
      if (!state.inComment && !stream.match("/*")) return firstMatch(stream, rules);
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    },
  });
}

export const words = (list: string) => new RegExp(`^(?:${list.trim().split(/\s+/).join("|")})\\b`);

export const llvm = language("llvm", ";", [
  [/^;.*/, "comment"],
  [/^%(?:"[^"]*"|[-\w$.]+)/, null],
  [/^@(?:"[^"]*"|[-\w$.]+)/, "namespace"],
  [/^[!#][-\w$.]*/, "modifier"],
  [/^(?:"[^"]*"|[-\w$.]+):(?=\s*(?:;|$))/, "labelName"],
  [/^c?"[^"]*"?/, "string"],
  [/^-?(?:0x[\dA-Z]+|\d+(?:\.\d*)?(?:e[-+]?\d+)?)/i, "number"],
  [words("true false null undef poison zeroinitializer"), "number"],
  [words("i\\d+ void half bfloat float double ptr label metadata opaque"), "typeName"],
  [words("ret br switch unreachable phi"), "controlKeyword"],
  [
    words(`define declare global constant type target attributes source_filename spir_kernel
      f?add f?sub f?mul [usf]div [usf]rem fneg shl [la]shr and or xor [if]cmp select freeze call
      alloca load store fence cmpxchg atomicrmw getelementptr (?:extract|insert)(?:element|value)
      shufflevector trunc [zs]ext fptrunc fpext fpto[us]i [us]itofp ptrtoint inttoptr bitcast addrspacecast
      eq ne [us][gl][te] [ou](?:eq|ne|[gl][te]) ord uno`),
    "keyword",
  ],
  [/^addrspace\(\d+\)/, "typeName"],
  [/^[\w.]+/, "modifier"],
]);

const spirvRules: Rule[] = [
  [/^;.*/, "comment"],
  [/^%[-\w.]+/, null],
  [/^Op(?:Label|Branch\w*|Switch|Return\w*|Unreachable|Phi|Function|FunctionEnd)\b/, "controlKeyword"],
  [/^OpType\w+/, "typeName"],
  [/^Op[A-Z]\w*/, "keyword"],
  [/^!?-?\d(?:\.|[pe][-+]|\w)*/, "number"],
  [/^\w+/, "modifier"],
];

/** A string may run over many lines, since one may hold a whole source file. */
export const spirv = StreamLanguage.define({
  name: "spirv",
  languageData: { commentTokens: { line: ";" } },
  startState: () => ({ inString: false }),
  token(stream, state) {
    if (!state.inString && !stream.eat('"')) return firstMatch(stream, spirvRules);
    stream.match(/^(?:[^"\\]+|\\.?)*/);
    state.inString = !stream.eat('"');
    return "string";
  },
});

export const gen = language("gen", "//", [
  [/^\/\/.*/, "comment"],
  [/^\/\*.*?\*\//, "comment"],
  [/^[A-Za-z_][\w$.]*:(?=\s*(?:\/\/|$))/, "labelName"],
  [/^\(\d+\|M\d+\)/, "modifier"],
  [/^\((?:W|(?:W&)?~?f\d\.\d[.\w]*)\)/, "controlKeyword"],
  [/^\((?:eq|ne|[gl][te]|ov|un|eo|sat|abs)\)(?:f\d\.\d)?/, "controlKeyword"],
  [/^<[\d;,]+>/, "modifier"],
  [/^:\w+/, "typeName"],
  [/^\{[^}]*\}/, "string"],
  [/^-?(?:0x[\da-f]+|\d+(?:\.\d*)?(?:e[-+]?\d+)?|inf\b|[qs]nan\b)/i, "number"],
  [/^(?:(?:r|acc|a|f|cr|sr|n|mme)\d+(?:\.\w+)?|r(?=\[)|null|ip|ce)\b/, null],
  [/^(?:goto|join|jmpi|if|else|endif|while|break|cont|halt|calla?|ret)\b[.\w]*/, "controlKeyword"],
  [/^[a-z][a-z\d]*\b(?:\.\w+)*/, "keyword"],
  [/^[\w$.]+/, "labelName"],
]);

export const visa = language("visa", "///", [
  [/^\/\/.*/, "comment"],
  [/^\/\*.*?\*\//, "comment"],
  [/^\w+:(?=\s*$)/, "labelName"],
  [/^\.\w+/, "controlKeyword"],
  [/^\(!?(?!abs\))[A-Za-z_][.\w]*\)/, "controlKeyword"],
  [/^(?:\(M\w+, \d+\)|\(\d+,\d+\)|<[\d;,]+>|\w+=)/, "modifier"],
  [/^:\w+/, "typeName"],
  [/^"[^"]*"/, "string"],
  [/^-?(?:0x[\da-f]+|\d+(?:\.\d+)?)/, "number"],
  [/^L\d\w*/, "labelName"],
  [/^[%A-Z]\w*(?:\.\d+)?/, null],
  [/^(?:goto|jmp|fcall|f?ret)\b/, "controlKeyword"],
  [/^[a-z][\w.]*(?=\s+\((?:M\d|\d+\)))|^(?:barrier|(?:lsc_)?fence[\w.]*)\b/, "keyword"],
  [/^\w+(?:\.\d+)?/, null],
]);
