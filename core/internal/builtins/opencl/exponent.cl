// Taking exponents out of numbers and putting them back.

// The exponent lies in the top 32 bits, which spares double any 64-bit integer arithmetic.
#define TOP_SHIFT (BITS - 32)
#define EXPONENT_SHIFT (FRACTION_BITS - TOP_SHIFT)

PRIVATE int top_word(real x) { return AS(real_bits, x) >> TOP_SHIFT; }

PRIVATE real with_top_word(real x, uint top) {
  return AS(real, FOR_PRECISION(top, (real_bits)join(top, AS(real_bits, x))));
}

// 2^n, which must be a normal number.
PRIVATE real two_to(int n) { return with_top_word(0, (uint)(n + BIAS) << EXPONENT_SHIFT); }

#define SMALLEST_NORMAL two_to(1 - BIAS)
#define MAX_SCALE (2 * BIAS - 2)

// x * 2^n, for |n| up to MAX_SCALE. If x is near 1, only the second product can round.
PRIVATE real scale(real x, int n) { return x * two_to(n >> 1) * two_to(n - (n >> 1)); }

typedef struct {
  real mantissa;
  int exponent;
} parts;

// Writes x, finite and above 0, as mantissa * 2^exponent with low <= mantissa < 2*low.
// Only the top word of low counts.
PRIVATE parts split(real x, real low) {
  bool denormal = x < SMALLEST_NORMAL;
  x = denormal ? x * WHOLE : x;
  int exponent = (int)((uint)top_word(x) - top_word(low)) >> EXPONENT_SHIFT;
  real mantissa = with_top_word(x, top_word(x) - ((uint)exponent << EXPONENT_SHIFT));
  return (parts){mantissa, denormal ? exponent - FRACTION_BITS : exponent};
}

// As frexp: any x, with a mantissa of the same sign from 1/2 to 1. Zero, infinity and NaN stay whole.
PRIVATE parts split_any(real x) {
  parts p = split(fabs(x), 0.5);
  bool usual = is_finite_nonzero(x);
  return (parts){usual ? copysign(p.mantissa, x) : x, usual ? p.exponent : 0};
}

BUILTIN real2 frexp(real x) {
  parts p = split_any(x);
  return (real2)(p.mantissa, (real)p.exponent);
}

BUILTIN real ldexp(real x, int n) {
  parts p = split_any(x);
  int limit = BIAS + FRACTION_BITS + 2;
  return scale(p.mantissa, clamp_int(__builtin_elementwise_add_sat(p.exponent, n), -limit, limit));
}

BUILTIN int ilogb(real x) {
  return is_finite_nonzero(x) ? split(fabs(x), 1).exponent : x == 0 ? -__INT_MAX__ - 1 : __INT_MAX__;
}

BUILTIN real logb(real x) {
  return is_finite_nonzero(x) ? split(fabs(x), 1).exponent : x == 0 ? -INFINITY : fabs(x);
}
