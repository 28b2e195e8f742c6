// The integer functions. Compiled once for each integer type T, with its BITS, whether it is
// SIGNED, its unsigned twin U, and WIDE, the type of twice its width if there is one.

#include "prelude.h"

#define QUOTE(x) #x
#define SUFFIX(bits) ".i" QUOTE(bits)

#define MAX ((T)((U)-1 >> SIGNED))
#define MIN ((T)~MAX)

U leading_zeros(U, bool) INTRINSIC("llvm.ctlz" SUFFIX(BITS));
U trailing_zeros(U, bool) INTRINSIC("llvm.cttz" SUFFIX(BITS));
U count_ones(U) INTRINSIC("llvm.ctpop" SUFFIX(BITS));
U reversed(U) INTRINSIC("llvm.bitreverse" SUFFIX(BITS));
U funnel_left(U, U, U) INTRINSIC("llvm.fshl" SUFFIX(BITS));
#if SIGNED
T saturated_sum(T, T) INTRINSIC("llvm.sadd.sat" SUFFIX(BITS));
T saturated_difference(T, T) INTRINSIC("llvm.ssub.sat" SUFFIX(BITS));
#else
T saturated_sum(T, T) INTRINSIC("llvm.uadd.sat" SUFFIX(BITS));
T saturated_difference(T, T) INTRINSIC("llvm.usub.sat" SUFFIX(BITS));
#endif

BUILTIN T min(T x, T y) { return x < y ? x : y; }
BUILTIN T max(T x, T y) { return x > y ? x : y; }
BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }
BUILTIN U abs(T x) { return x < 0 ? -(U)x : (U)x; }
BUILTIN U abs_diff(T x, T y) { return (U)max(x, y) - (U)min(x, y); }
BUILTIN T add_sat(T x, T y) { return saturated_sum(x, y); }
BUILTIN T sub_sat(T x, T y) { return saturated_difference(x, y); }
BUILTIN T clz(T x) { return leading_zeros(x, false); }
BUILTIN T ctz(T x) { return trailing_zeros(x, false); }
BUILTIN T popcount(T x) { return count_ones(x); }
BUILTIN T rotate(T x, T n) { return funnel_left(x, x, n); }

// cl_khr_extended_bit_ops. A field may be empty or the whole number.
BUILTIN T bit_reverse(T x) { return reversed(x); }

PRIVATE U low_bits(uint count) { return count == 0 ? 0 : (U)-1 >> (BITS - count); }

BUILTIN U bitfield_extract_unsigned(T x, uint offset, uint count) { return (U)x >> offset & low_bits(count); }

BUILTIN T bitfield_extract_signed(T x, uint offset, uint count) {
  U sign = low_bits(count) ^ low_bits(count) >> 1;
  return (bitfield_extract_unsigned(x, offset, count) ^ sign) - sign;
}

BUILTIN T bitfield_insert(T x, T field, uint offset, uint count) {
  U mask = low_bits(count) << offset;
  return (x & ~mask) | ((U)field << offset & mask);
}

// x + y is twice the bits that they share plus those that they do not, so halving it needs no carry.
BUILTIN T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
BUILTIN T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

BUILTIN T mul_hi(T x, T y) {
#if BITS < 32
  return (WIDE)x * (WIDE)y >> BITS;
#elif BITS == 32
  return SIGNED ? smul_high(x, y) : umul_high(x, y);
#else
  ulong x0 = (uint)x, x1 = (U)x >> 32, y0 = (uint)y, y1 = (U)y >> 32;
  ulong first = x1 * y0 + umul_high(x0, y0);
  ulong second = x0 * y1 + (uint)first;
  ulong high = x1 * y1 + (first >> 32) + (second >> 32);
  // Read as unsigned, a negative factor is too large by 2^64.
  return high - (x < 0 ? y : 0) - (y < 0 ? x : 0);
#endif
}

BUILTIN T mad_hi(T x, T y, T z) { return (U)mul_hi(x, y) + (U)z; }

BUILTIN T mad_sat(T x, T y, T z) {
#if BITS < 32
  WIDE sum = (WIDE)x * (WIDE)y + z;
  return sum < MIN ? MIN : sum > MAX ? MAX : sum;
#else
  U low = (U)x * (U)y + (U)z;
  T high = (U)mul_hi(x, y) + (low < (U)z) - (z < 0);
  bool fits = high == ((T)low < 0 ? -1 : 0);
  return fits ? low : high < 0 ? MIN : MAX;
#endif
}

#if BITS < 64
BUILTIN WIDE upsample(T high, U low) { return (WIDE)high << BITS | low; }
#endif

#if BITS == 32
// OpenCL leaves open what happens to factors of more than 24 bits.
BUILTIN T mul24(T x, T y) { return (U)x * (U)y; }
BUILTIN T mad24(T x, T y, T z) { return (U)x * (U)y + (U)z; }
#endif
