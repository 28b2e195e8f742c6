// Makes a module from Go's linker a seventh smaller once gzipped, without touching its code.
//
// The linker cuts the data into 100,000 segments to leave out zeros, and their headers compress far worse
// than zeros do, so the segments become one. And even with -s -w the data has the file and line of each
// instruction and the name of each function, which only a traceback reads, so those are blanked.

const dataSection = 11;
const i32Const = 0x41;
const end = 0x0b;

/** A position in bytes that hold LEB128 numbers. */
class Reader {
  constructor(
    private readonly bytes: Buffer,
    public at: number,
  ) {}

  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes.readUInt8(this.at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Reads a length, and then that many bytes. */
  vector(): Buffer {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }
}

function vector(content: Buffer): Buffer {
  const length = [0, 7, 14, 21].map((shift) => ((content.length >> shift) & 127) | 128);
  return Buffer.concat([Buffer.of(...length, content.length >> 28), content]);
}

/** The memory that a data section describes, from address 0. */
function memoryImage(section: Buffer): Buffer {
  const reader = new Reader(section, 0);
  const segments = Array.from({ length: reader.number() }, () => {
    const [kind, opcode, address, last] = [
      reader.number(),
      reader.number(),
      reader.number(),
      reader.number(),
    ];
    if (kind !== 0 || opcode !== i32Const || last !== end)
      throw new Error("a data segment has no fixed address");
    return { address, bytes: reader.vector() };
  });
  const memory = Buffer.alloc(segments.reduce((top, s) => Math.max(top, s.address + s.bytes.length), 0));
  for (const { address, bytes } of segments) bytes.copy(memory, address);
  return memory;
}

// Offsets in the structures pcHeader and _func of Go's runtime. Their magic number changes when they do.
const magic = Buffer.of(0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8);
const pcHeader = { nfunc: 8, funcnameOffset: 32, cuOffset: 40, pctabOffset: 56, pclnOffset: 64 };
const func = { pcsp: 16, pcfile: 20, pcln: 24, npcdata: 28, startLine: 36, nfuncdata: 43, pcdata: 44 };
// Tracebacks read these for a call's arguments, and signals, which wasm lacks, for the points unsafe to stop at.
const unreadPcdata = { unsafePoint: 0, argLiveIndex: 3 };
const unreadFuncdata = { argInfo: 5, argLiveInfo: 6 };

/** Keeps the tables by which the runtime walks stacks. A missing one has the offset 0, or in funcdata -1. */
function blankLineTables(memory: Buffer, header: number): void {
  const word = (address: number) => memory.readUInt32LE(address);
  const functions = header + word(header + pcHeader.pclnOffset);
  const tables = memory.subarray(header + word(header + pcHeader.pctabOffset), functions);
  const kept = Buffer.alloc(tables.length);
  const keep = (start: number) => {
    // A table has pairs of numbers, and ends where a pair other than the first would start with 0.
    const reader = new Reader(tables, start);
    do {
      reader.number();
      reader.number();
    } while (tables[reader.at] !== 0);
    tables.copy(kept, start, start, reader.at);
  };
  for (let i = 0; i < word(header + pcHeader.nfunc); i++) {
    const f = functions + word(functions + 8 * i + 4);
    const slots = (start: number, length: number) => Array.from({ length }, (_, n) => start + 4 * n);
    const pcdata = slots(f + func.pcdata, word(f + func.npcdata));
    const funcdata = slots(f + func.pcdata + 4 * pcdata.length, memory.readUInt8(f + func.nfuncdata));
    const set = (value: number, address?: number) => address && memory.writeInt32LE(value, address);
    for (const field of [func.pcfile, func.pcln, func.startLine]) set(0, f + field);
    for (const n of Object.values(unreadPcdata)) set(0, pcdata[n]);
    for (const n of Object.values(unreadFuncdata)) set(-1, funcdata[n]);
    [f + func.pcsp, ...pcdata].map(word).filter(Boolean).forEach(keep);
  }
  kept.copy(tables);
}

/** The runtime looks for its own names, and takes a method's apart to report a nil receiver. */
function blankOurNames(memory: Buffer, header: number): void {
  const at = (field: number) => header + memory.readUInt32LE(header + field);
  const names = memory.subarray(at(pcHeader.funcnameOffset), at(pcHeader.cuOffset));
  const blanked = (name: string) => (name.includes("genplay") ? "_.(*_)._".padEnd(name.length, "\0") : name);
  names.write(names.toString("latin1").split("\0").map(blanked).join("\0"), "latin1");
}

export function shrink(module: Buffer): Buffer {
  const reader = new Reader(module, 8);
  while (reader.number() !== dataSection) reader.vector();
  const before = module.subarray(0, reader.at);
  const memory = memoryImage(reader.vector());
  const header = memory.indexOf(magic);
  if (header < 0) throw new Error("this version of Go has function tables of an unknown layout");
  blankLineTables(memory, header);
  blankOurNames(memory, header);
  const oneSegment = Buffer.concat([Buffer.of(1, 0, i32Const, 0, end), vector(memory)]);
  return Buffer.concat([before, vector(oneSegment), module.subarray(reader.at)]);
}
