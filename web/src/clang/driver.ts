// Clang's driver only turns flags into those of the compiler proper, `clang -cc1`. WASI has no processes, so the
// package runs the two one after the other, and the driver takes half as long as a small kernel does. Its answer
// depends on the flags alone, so it is kept until they change.

import type { RunOptions, Tree } from "@yowasp/clang";

type Package = typeof import("@yowasp/clang");

const commandsKept = 8;
const known = new Map<string, string[]>();

/** Gives undefined if the driver has more to say than one command. */
async function askDriver({ commands }: Package, args: string[], files: Tree): Promise<string[] | undefined> {
  const decoder = new TextDecoder();
  let log = "";
  const stderr = (bytes: Uint8Array | null) => {
    if (bytes) log += decoder.decode(bytes, { stream: true });
  };
  try {
    await commands.clang(["-###", ...args], files, { stderr });
  } catch {
    return undefined;
  }
  // The command's first word is the program's path, which is empty here.
  const [, command] = /^ "" (".*")\n$/.exec(log.slice(log.indexOf('\n "') + 1)) ?? [];
  if (!command || /^\S+: (warning|error): /m.test(log)) return undefined;
  const words = command.match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  return words.map((word) => word.slice(1, -1).replace(/\\(.)/g, "$1"));
}

/** Does what the package's `commands.clang` does. */
export async function runClang(
  clang: Package,
  args: string[],
  files: Tree,
  options: RunOptions,
): Promise<void> {
  const key = JSON.stringify(args);
  const command = known.get(key) ?? (await askDriver(clang, args, files));
  if (command) {
    known.set(key, command);
    for (const old of [...known.keys()].slice(0, -commandsKept)) known.delete(old);
    await clang.runLLVM(command, files, options);
  } else {
    await clang.commands.clang(args, files, options);
  }
}
