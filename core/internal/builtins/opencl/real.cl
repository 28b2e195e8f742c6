// The floating-point functions. Compiled once for each of half, float and double, as BITS says.
// Most are written once, for the type "real". Whatever half lacks here, it gets from float.

#include "prelude.h"

#if BITS == 16
typedef half real;
typedef ushort real_bits;
#define FRACTION_BITS 10
#elif BITS == 32
typedef float real;
typedef uint real_bits;
#define FRACTION_BITS 23
#define BIAS 127
#define FOR_PRECISION(for_float, for_double) (for_float)
int to_int(real) INTRINSIC("llvm.fptosi.sat.i32.f32");
#else
typedef double real;
typedef ulong real_bits;
#define FRACTION_BITS 52
#define BIAS 1023
#define FOR_PRECISION(for_float, for_double) (for_double)
int to_int(real) INTRINSIC("llvm.fptosi.sat.i32.f64");
#endif

// A function with two results returns them in a real2, and the linker stores the second.
typedef real real2 __attribute__((ext_vector_type(2)));
typedef real real3 __attribute__((ext_vector_type(3)));
typedef real real4 __attribute__((ext_vector_type(4)));

#define SIGN_BIT ((real_bits)1 << (BITS - 1))
// From WHOLE on all numbers are integers, and EPSILON is the distance from 1 to the next number.
#define WHOLE ((real)(1L << FRACTION_BITS))
#define EPSILON (1 / WHOLE)

PRIVATE real fma(real x, real y, real z) { return __builtin_elementwise_fma(x, y, z); }
PRIVATE real fabs(real x) { return __builtin_elementwise_abs(x); }
PRIVATE real fmin(real x, real y) { return __builtin_elementwise_min(x, y); }
PRIVATE real fmax(real x, real y) { return __builtin_elementwise_max(x, y); }
PRIVATE real copysign(real x, real y) { return __builtin_elementwise_copysign(x, y); }

PRIVATE bool signbit(real x) { return (AS(real_bits, x) & SIGN_BIT) != 0; }
PRIVATE bool is_finite_nonzero(real x) { return fabs(x) > 0 && fabs(x) < INFINITY; }

// x, negated if y has its sign bit set.
PRIVATE real times_sign(real x, real y) {
  return AS(real, (real_bits)(AS(real_bits, x) ^ (AS(real_bits, y) & SIGN_BIT)));
}

// Each file builds on those before it.
#include "coefficients.h"
#include "common.cl"
#if BITS > 16
#include "rounding.cl"
#include "exponent.cl"
#include "division.cl"
#include "roots.cl"
#include "pair.cl"
#include "exponential.cl"
#include "logarithm.cl"
#include "power.cl"
#include "hyperbolic.cl"
#include "reduction.cl"
#include "trigonometric.cl"
#include "arc.cl"
#include "special.cl"
#include "geometric.cl"
#endif
#if BITS == 32
#include "native.cl"
#include "relaxed.cl"
#endif
