// What every file of the library starts from. The library includes none of clang's headers.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

// A function that the linker can find. One whose name starts with two underscores stands for an
// IR instruction, and cannot be called from a kernel.
#define BUILTIN __attribute__((overloadable, always_inline))
#define PRIVATE static __attribute__((always_inline, unused))
#define INTRINSIC(name) __asm(name) __attribute__((const))

#define AS(type, x) __builtin_astype(x, type)
#define UNROLLED _Pragma("unroll")
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

// The hardware's approximate math. The library assumes of inv, sqrt, rsqrt and exp2 an error of at
// most 1 ulp, denormals included, and no error where the result is a power of two. It assumes of
// log2 an absolute error of 2^-21 near 1, and uses sin and cos only for the native_ and relaxed functions.
float hw_inv(float) INTRINSIC("gen.inv.f32");
float hw_sqrt(float) INTRINSIC("gen.sqrt.f32");
float hw_rsqrt(float) INTRINSIC("gen.rsqrt.f32");
float hw_exp2(float) INTRINSIC("gen.exp2.f32");
float hw_log2(float) INTRINSIC("gen.log2.f32");
float hw_sin(float) INTRINSIC("gen.sin.f32");
float hw_cos(float) INTRINSIC("gen.cos.f32");

int smul_high(int, int) INTRINSIC("gen.smul.high.i32");
uint umul_high(uint, uint) INTRINSIC("gen.umul.high.i32");

PRIVATE int clamp_int(int x, int low, int high) {
  return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high);
}

PRIVATE ulong join(uint high, uint low) { return (ulong)high << 32 | low; }
