// Takes two costs out of each run of clang. The package has no option for either, so this stands between it and the
// browser, as the worker's `fetch` does. Each run still has an instance of its own, which no other run has touched.
//
// - To instantiate a module of 74 MB takes as long as to compile a small kernel. So that is done between runs.
// - WASI states no block size, so LLVM writes its text unbuffered, a token at a time, and the package's streams
//   take microseconds for each write. So standard output is read straight from clang's memory.

type SystemCalls = Record<string, (...operands: unknown[]) => unknown>;

interface Clang {
  instance: WebAssembly.Instance;
  /** Where the instance's imports lead. A run fills it in. */
  system: SystemCalls;
}

const standardOutput = 1;
const success = 0;

const instantiate = WebAssembly.instantiate;
let clangModule: WebAssembly.Module | undefined;
let spare: Promise<Clang> | undefined;
let output = new Uint8Array();
let outputLength = 0;

/** Adds to the text that takeOutput will give. */
export function addOutput(bytes: Uint8Array | null): void {
  if (!bytes) return;
  if (outputLength + bytes.length > output.length) {
    const larger = new Uint8Array(2 * (outputLength + bytes.length));
    larger.set(output);
    output = larger;
  }
  output.set(bytes, outputLength);
  outputLength += bytes.length;
}

/** What clang has written to standard output since the last call. */
export function takeOutput(): string {
  const text = new TextDecoder().decode(output.subarray(0, outputLength));
  output = new Uint8Array();
  outputLength = 0;
  return text;
}

/** WASI's fd_write. Each vector is an address and a length. */
function writeOutput(
  { buffer }: WebAssembly.Memory,
  vectors: number,
  count: number,
  written: number,
): number {
  const memory = new DataView(buffer);
  const before = outputLength;
  for (let i = 0; i < count; i++) {
    const vector = vectors + 8 * i;
    addOutput(new Uint8Array(buffer, memory.getUint32(vector, true), memory.getUint32(vector + 4, true)));
  }
  memory.setUint32(written, outputLength - before, true);
  return success;
}

async function newClang(module: WebAssembly.Module): Promise<Clang> {
  const system: SystemCalls = {};
  const forwarded: SystemCalls = {};
  for (const { name } of WebAssembly.Module.imports(module)) {
    forwarded[name] = (...operands) => system[name]?.(...operands);
  }
  // Addresses arrive as signed numbers.
  const fd_write = (file: number, vectors: number, count: number, written: number) =>
    file === standardOutput
      ? writeOutput(instance.exports.memory as WebAssembly.Memory, vectors >>> 0, count, written >>> 0)
      : system.fd_write?.(file, vectors, count, written);
  const instance = await instantiate(module, { wasi_snapshot_preview1: { ...forwarded, fd_write } });
  return { instance, system };
}

/** Makes the next run's instance. Should that fail, the run says so. */
export function prepareInstance(): void {
  spare ??= clangModule && newClang(clangModule);
  spare?.catch(() => {});
}

/** Of the package's modules, only clang itself imports WASI. The others adapt that to its file system. */
async function instantiateForPackage(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
  if (!imports?.wasi_snapshot_preview1) return instantiate(module, imports);
  clangModule = module;
  const next = spare ?? newClang(module);
  spare = undefined;
  const { instance, system } = await next;
  Object.assign(system, imports.wasi_snapshot_preview1);
  return instance;
}

Object.assign(WebAssembly, { instantiate: instantiateForPackage });
