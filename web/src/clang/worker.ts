// Fetches clang, says when it has arrived, and then runs it once for each job.

import { fromBase64 } from "../base64.ts";
import { messageOf } from "../format.ts";
import type { ClangPruning } from "../generated/protocol.ts";
import type { Headers } from "../session/headers.ts";
import { runClang } from "./driver.ts";
import { addOutput, prepareInstance, takeOutput } from "./instances.ts";
import { packedName } from "./packing.ts";
import { holds } from "./setup.ts";

export interface Job {
  source: string;
  headers?: Headers;
  /** In base64. It takes the place of the source. */
  bitcode?: string;
  /** The first that succeeds counts, or else the first that is not pruned. */
  attempts: Attempt[];
}

export interface Attempt {
  /** Stands before the source, and leaves the count of lines as it is. */
  prelude: string;
  flags: string[];
  /** Its text takes the place of the source. */
  pruned?: { pruning: ClangPruning; text: string };
}

/** `ir` is absent if clang found an error. */
export type Answer = { ir?: string; log: string; milliseconds: number } | { failure: string };
export type Reply = { received: number } | { loaded: boolean } | Answer;

const reply = (message: Reply) => postMessage(message);

// The package fetches its files by their published names, and takes no other way to get them.
const fetchFromSite = fetch;
globalThis.fetch = async (url) => {
  const response = await fetchFromSite(packedName(String(url)));
  const { body: copy } = response.clone();
  const { ok, status, body } = response;
  if (!ok || !body || !copy) throw new Error(`HTTP status ${status}`);
  // A download that breaks off is reported by the package, which reads the same bytes.
  reportProgress(copy).catch(() => {});
  const unpacked = body.pipeThrough(new DecompressionStream("gzip"));
  // The package would count the bytes too, with a TransformStream, and has no option not to.
  Object.assign(unpacked, { pipeThrough: () => unpacked });
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
};

let received = 0;

/**
 * Counts the bytes of a copy of the download. With a TransformStream in the download itself, Chromium 156 can crash
 * the tab if the page is reloaded or left while clang is loading.
 */
async function reportProgress(copy: ReadableStream<Uint8Array>): Promise<void> {
  const reader = copy.getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    received += chunk.value.length;
    reply({ received });
  }
}

const loading = import("@yowasp/clang").then(async (clang) => {
  await clang.runLLVM(undefined, {}, { fetchProgress() {} });
  return clang;
});
loading.then(
  () => reply({ loaded: true }),
  () => reply({ loaded: false }),
);

interface Directory {
  [name: string]: Directory | string | Uint8Array;
}

/** The package's file system knows no "..", so headers get their paths from an overlay, which clang resolves itself. */
function filesFor(input: string | Uint8Array, headers: Headers, home: string): Directory {
  let files: Directory = { "source.cl": input };
  for (const parent of home.split("/").filter(Boolean)) files = { [parent]: files };
  const roots = Object.entries(headers).map(([name, text], i) => {
    files[`header.${i}`] = text;
    return { type: "file", name: `/${home}${name}`, "external-contents": `/header.${i}` };
  });
  return { ...files, "overlay.json": JSON.stringify({ version: 0, "use-external-names": false, roots }) };
}

async function run({ source, headers = {}, bitcode }: Job, { prelude, flags, pruned }: Attempt) {
  const clang = await loading;
  // The source lies deep enough for each ".." in the name of a header.
  const depth = Math.max(0, ...Object.keys(headers).map((name) => name.split("../").length - 1));
  const home = "_/".repeat(depth);
  // Clang passes over a byte-order mark only at the very start.
  const input = bitcode ? fromBase64(bitcode) : prelude + (pruned?.text ?? source).replace(/^\uFEFF/, "");
  const tree = filesFor(input, headers, home);
  const args = flags.map((flag) => flag.replace(/^-I(?!\/)/, `-I${home}`));

  const decoder = new TextDecoder();
  let log = "";
  const stderr = (bytes: Uint8Array | null) => {
    if (bytes) log += decoder.decode(bytes, { stream: true });
  };
  let ir: string | undefined;
  try {
    args.push("-ivfsoverlay", "overlay.json", `${home}source.cl`, "-o", "-");
    await runClang(clang, args, tree, { stdout: addOutput, stderr, decodeASCII: false });
    ir = takeOutput();
  } catch (error) {
    takeOutput();
    if (!(error instanceof clang.Exit)) throw error;
  }
  return { ir, log: log.replace(new RegExp(`^/?${home}(\\./)*`, "gm"), "") };
}

async function work(job: Job): Promise<Answer> {
  const start = performance.now();
  let kept: { ir?: string; log: string } | undefined;
  try {
    for (const attempt of job.attempts) {
      const output = await run(job, attempt);
      const texts = [job.source, ...Object.values(job.headers ?? {})];
      if (attempt.pruned && !holds(attempt.pruned.pruning, output.ir ?? "", texts)) continue;
      if (!kept || output.ir !== undefined) kept = output;
      if (output.ir !== undefined) break;
    }
  } catch (error) {
    return { failure: messageOf(error) };
  }
  return { log: "", ...kept, milliseconds: performance.now() - start };
}

addEventListener("message", async (event: MessageEvent<Job>) => {
  reply(await work(event.data));
  prepareInstance();
});
