// Launches and draws past each limit of docs/limits.md.

import { namedTypes } from "./extremes.ts";

const kernel = (body: string) => `define spir_kernel void @k(ptr addrspace(1) %p) {
  br label %start
start:
${body}
  ret void
}`;
const launch = (global: number, local: number, count = 1) => ({
  global: [global],
  local: [local],
  args: [{ type: "int", count }],
});

const pixelShader = (body = "") => `define void @paint() "genplay-stage"="pixel" {
  br label %start
start:
${body}
  call void @llvm.genx.GenISA.OUTPUT.f32(float 1.0, float 1.0, float 1.0, float 1.0, i32 0, i32 0, i32 15)
  ret void
}`;
const geometryShader = `@GsInputPrimitiveType = constant i32 1
@GsMaxOutputVertices = constant i32 256
define void @sprite() "genplay-stage"="geometry" {
  ret void
}`;
const computeShader = `@ThreadGroupSize_X = constant i32 16
define void @work() "genplay-stage"="compute" {
  ret void
}`;
const triangles = (n: number) =>
  Array(n)
    .fill([[[-1, -1]], [[3, -1]], [[-1, 3]]])
    .flat();

const countForEver = `%x = load volatile i32, ptr addrspace(1) %p
%y = add i32 %x, 1
store volatile i32 %y, ptr addrspace(1) %p
br label %start
never:`;
const waitForEver = `%x = load volatile i32, ptr addrspace(1) %p
%clear = icmp eq i32 %x, 0
br i1 %clear, label %start, label %done
done:`;

export interface ExtremeRun {
  name: string;
  source: string;
  launch: object;
  /** What the error says, on either engine. */
  refusal: RegExp;
  /** Set for what only one engine refuses at once. */
  engine?: "sim" | "interp";
}

export const extremeRuns: ExtremeRun[] = [
  { name: "buffers", source: kernel(""), launch: launch(1, 1, (64 << 20) + 1), refusal: /256 MiB/ },
  { name: "a work-group", source: kernel(""), launch: launch(1025, 1025), refusal: /1024 work-items/ },
  { name: "work-items", source: kernel(""), launch: launch(2 ** 28 + 1, 1), refusal: /268435456 work-items/ },
  { name: "a global size", source: kernel(""), launch: launch(2 ** 32, 1), refusal: /4294967295/ },
  {
    name: "an endless loop",
    source: kernel(countForEver),
    launch: launch(256, 256),
    refusal: /never ends/,
    engine: "sim",
  },
  {
    name: "an endless wait",
    source: kernel(waitForEver),
    launch: launch(256, 256),
    refusal: /never ends/,
    engine: "sim",
  },
  {
    name: "endless recursion",
    source: `${kernel("call void @f()")}\ndefine void @f() {\ncall void @f()\nret void\n}`,
    launch: launch(1, 1),
    refusal: /stack overflow|nested over 1000 deep/,
  },
  {
    name: "private memory",
    source: kernel("%a = alloca [4194305 x i8]\nstore volatile i8 0, ptr %a"),
    launch: launch(1024, 1024),
    refusal: /private memory/,
    engine: "interp",
  },
  {
    name: "a work-group's private memory",
    source: kernel("%a = alloca [4000000 x i8]\nstore volatile i8 0, ptr %a"),
    launch: launch(1024, 1024),
    refusal: /256 MiB/,
    engine: "interp",
  },
  {
    name: "a value whose type doubles",
    source: `${namedTypes(90, 2)}${namedTypes(90, 2, "").replaceAll("%t", "%empty")}
${kernel("%none = load %empty90, ptr addrspace(1) %p\n%all = load %t90, ptr addrspace(1) %p")}`,
    launch: launch(1, 1),
    refusal: /too large to interpret/,
    engine: "interp",
  },
  {
    name: "a target's side",
    source: pixelShader(),
    launch: { draw: { size: [4097, 1], vertices: triangles(1) } },
    refusal: /4096/,
  },
  {
    name: "a target's pixels",
    source: pixelShader(),
    launch: { draw: { size: [4096, 513], vertices: triangles(1) } },
    refusal: /2097152/,
  },
  {
    name: "overdraw",
    source: pixelShader(),
    launch: { draw: { size: [1024, 1024], vertices: triangles(17) } },
    refusal: /16777216/,
  },
  {
    name: "vertices",
    source: pixelShader(),
    launch: { draw: { size: [1, 1], vertices: triangles(21846) } },
    refusal: /65536/,
  },
  {
    name: "emitted vertices",
    source: geometryShader,
    launch: { draw: { vertices: triangles(342) } },
    refusal: /262144/,
  },
  { name: "thread groups", source: computeShader, launch: { draw: { groups: [65536] } }, refusal: /65535/ },
  {
    name: "an endless shader",
    source: pixelShader(waitForEver.replace("addrspace(1) %p", "addrspace(131072) null")),
    launch: { draw: { size: [64, 64], vertices: triangles(1), buffers: [{ type: "int", data: [0] }] } },
    refusal: /never ends/,
    engine: "sim",
  },
];
