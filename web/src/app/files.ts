// Files that the user opens or drops.

import type { Baseline } from "../compiler/protocol.ts";
import { messageOf } from "../format.ts";
import type { CompilerWithFrontEnds } from "../frontend/compiler.ts";
import type { Opened } from "../generated/protocol.ts";
import { showPanel, showRun } from "../layout/changes.ts";
import {
  baseName,
  type Headers,
  hasHeaderExtension,
  includedBy,
  losesHeader,
  withFiles,
} from "../session/headers.ts";
import { guessLanguage, languageOfFile, optionsOfFile, takesHeaders } from "../session/language.ts";
import { maxSourceBytes } from "../session/link.ts";
import { restoreOptions } from "../session/options.ts";
import { sessionLike } from "../session/restore.ts";
import type { Session } from "../session/session.ts";
import { isSpirv } from "../spirv/magic.ts";
import { isBinary, readBinary } from "./binaries.ts";
import { openAsDraft } from "./documents.ts";
import { type AppStore, changeSession } from "./state.ts";

/**
 * Opens the first file that is no header, with the headers, and compares it with a second source. Headers alone join
 * the open text. A failure changes nothing.
 */
export async function openFiles(
  store: AppStore,
  compiler: CompilerWithFrontEnds,
  files: File[],
): Promise<void> {
  const [file] = files;
  if (!file) return;
  store.update({ reading: file, refusal: undefined });
  const forBinary = await readForBinary(store, compiler, files).catch(messageOf);
  const read = forBinary ?? (await readFiles(compiler, files, store.state.session).catch(messageOf));
  // The user may have asked for something else meanwhile.
  if (store.state.reading !== file) return;
  store.update({ reading: undefined });
  if (typeof read === "string") {
    store.update({ refusal: forBinary ? read : `${file.name} could not be opened: ${read}` });
  } else if (typeof read === "function") {
    read();
  } else if (!read.main) {
    addHeaders(store, read.headers);
  } else if (read.content) {
    const { session } = store.state;
    const { source, language = session.language } = read.content;
    const options = restoreOptions(optionsOfFile(read.main.name));
    const headers = takesHeaders(language) ? withFiles(source, undefined, read.headers) : undefined;
    const next: Session = { ...sessionLike(session, source, language), options, headers };
    if (language === "glsl") Object.assign(next, showRun(next));
    const compare = read.baseline && { ...baselineFrom(read.baseline), headers };
    openAsDraft(store, read.main.name, compare ? { ...next, compare, ...showPanel(next, "compare") } : next);
    noteUnopened(store, read.others);
  }
}

export function baselineFrom({ binary, source, language }: Content): Baseline {
  return binary ? { binary } : { source, language, options: {} };
}

export function noteUnopened(store: AppStore, files: { name: string }[]): void {
  const names = files.map(({ name }) => name).join(", ");
  if (names)
    store.update({ notice: `Not opened: ${names}. One file is shown, and a second is compared with it.` });
}

/** A header that one of them would replace stays in the draft that has it. */
function addHeaders(store: AppStore, files: Headers): void {
  const { session, draft } = store.state;
  const headers = withFiles(session.source, session.headers, files);
  if (losesHeader(session.headers, headers)) openAsDraft(store, draft?.name, { ...session, headers });
  else changeSession(store, { headers });
}

/** Gives what opens some files, if they have to do with a binary. */
async function readForBinary(store: AppStore, compiler: CompilerWithFrontEnds, files: File[]) {
  const hasBinary = (await Promise.all(files.map(isBinary))).includes(true);
  if (!hasBinary && !store.state.session.binary) return undefined;
  return (await import("../machine/files.ts")).readForBinary(store, compiler, files);
}

async function readFiles(compiler: CompilerWithFrontEnds, files: File[], session: Session) {
  const mayBeHeaders = files.length > 1 || (takesHeaders(session.language) && !session.binary);
  const candidates = mayBeHeaders ? files.filter(({ size }) => size <= maxSourceBytes) : [];
  const texts = await Promise.all(candidates.map(readText));
  // A header may have any name, if something includes it.
  const around = files.length > 1 ? texts : [session.source, ...Object.values(session.headers ?? {})];
  const included = includedBy(around).map((path) => baseName(path).toLowerCase());
  const isHeader = (file: File) =>
    candidates.includes(file) &&
    (hasHeaderExtension(file.name) || included.includes(file.name.toLowerCase()));
  const named = candidates.flatMap((file, i) => (isHeader(file) ? [[file.name, texts[i]]] : []));
  const [main, ...rest] = files.filter((file) => !isHeader(file));
  if (!main && !takesHeaders(session.language)) throw new Error("open the source that includes it first");
  const content = main && (await readFile(compiler, main, session.target));
  const second = rest.find((file) => guessLanguage(texts[candidates.indexOf(file)] ?? ""));
  const baseline = second && (await readFile(compiler, second, session.target));
  const others = rest.filter((file) => file !== second);
  return { main, content, baseline, others, headers: Object.fromEntries(named) as Headers };
}

export type Content = Pick<Session, "source"> &
  Partial<Pick<Session, "language" | "binary">> & { inspected?: Opened };

export async function readFile(
  compiler: CompilerWithFrontEnds,
  file: File,
  target: string,
): Promise<Content> {
  if (await isBinary(file)) return { source: "", ...(await readBinary(file, target)) };
  const { clang } = compiler;
  if (clang && file.size <= maxSourceBytes && (await isBitcode(file))) {
    return { source: await clang.disassemble(new Uint8Array(await file.arrayBuffer())), language: "llvm" };
  }
  if (await isSpirv(file)) {
    if (file.size > maxSourceBytes) throw new Error(`the limit is ${maxSourceBytes >> 20} MiB`);
    return { source: await spirvText(compiler, new Uint8Array(await file.arrayBuffer())), language: "spirv" };
  }
  const start = await readText(file.slice(0, sampleBytes));
  if (!looksLikeText(start)) throw new Error(await nameFormat(compiler, start));
  if (file.size > maxSourceBytes) throw new Error(`the limit is ${maxSourceBytes >> 20} MiB`);
  const source = await readText(file);
  return { source, language: languageOfFile(file.name, source) };
}

/** Bitcode starts with one of two words: its own, or that of its wrapper. */
async function isBitcode(file: File): Promise<boolean> {
  const start = new DataView(await file.slice(0, 4).arrayBuffer());
  return start.byteLength === 4 && [0x4243c0de, 0xdec0170b].includes(start.getUint32(0));
}

export async function spirvText(compiler: CompilerWithFrontEnds, binary: Uint8Array): Promise<string> {
  const text = await compiler.frontEnds.spirv.disassemble(binary);
  if (text.length > maxSourceBytes)
    throw new Error(`as text it passes the limit of ${maxSourceBytes >> 20} MiB`);
  return text;
}

const sampleBytes = 4096;

/** A tenth of random bytes are control characters. Text may have a stray one, such as a zero at its end. */
function looksLikeText(sample: string): boolean {
  const controls = sample.match(/(?!\s)\p{Cc}/gu)?.length ?? 0;
  return controls <= 1 + sample.length / 50;
}

/** The compiler knows the formats that people give it by mistake, and what turns each into text. */
async function nameFormat(compiler: CompilerWithFrontEnds, start: string): Promise<string> {
  const request = { source: start, target: "", simd: 0, kernel: "", panels: [] };
  const result = await compiler.compile(nameFormat, request).catch(() => undefined);
  const [known] = result?.response.diagnostics ?? [];
  if (known?.message.endsWith("not the text of LLVM IR")) return `${known.message}. ${known.note}`;
  const advice = looksLikeText(start.replaceAll("\0", ""))
    ? "If it is UTF-32, or UTF-16 without a byte-order mark, save it as UTF-8"
    : "If it is a kernel's bare machine code, open the assembly that iga64 -d -p PLATFORM makes of it";
  return `it is neither text nor a zebin. ${advice}`;
}

/** Unlike Blob.text, a FileReader follows a byte-order mark, so UTF-16 works too. */
function readText(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob);
  });
}
