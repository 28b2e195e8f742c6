// Rounding to integers.

#if BITS == 32
BUILTIN real rint(real x) { return __builtin_elementwise_rint(x); }
BUILTIN real floor(real x) { return __builtin_elementwise_floor(x); }
BUILTIN real ceil(real x) { return __builtin_elementwise_ceil(x); }
BUILTIN real trunc(real x) { return __builtin_elementwise_trunc(x); }
#else
// The hardware rounds no doubles to integers, but adding WHOLE leaves no room for a fraction.
BUILTIN real rint(real x) { return fabs(x) < WHOLE ? copysign(fabs(x) + WHOLE - WHOLE, x) : x; }

BUILTIN real floor(real x) {
  real nearest = rint(x);
  return nearest > x ? nearest - 1 : nearest;
}

BUILTIN real ceil(real x) { return -floor(-x); }
BUILTIN real trunc(real x) { return copysign(floor(fabs(x)), x); }
#endif

// Adding a full half would carry the number just below a half up to 1.
BUILTIN real round(real x) { return trunc(x + copysign(0.5 - EPSILON / 4, x)); }

BUILTIN real2 modf(real x) {
  real whole = trunc(x);
  return (real2)(copysign(x == whole ? 0 : x - whole, x), whole);
}

// The integer nearest to x*y, which is far below WHOLE, both as a real and in its low bits.
typedef struct {
  real value;
  int bits;
} nearest;

PRIVATE nearest nearest_to_product(real x, real y) {
  real shifted = fma(x, y, 1.5 * WHOLE);
  return (nearest){shifted - 1.5 * WHOLE, AS(real_bits, shifted) - AS(real_bits, (real)(1.5 * WHOLE))};
}
