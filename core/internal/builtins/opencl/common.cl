// The common functions, and the math functions that compare or step.

BUILTIN real min(real x, real y) { return fmin(x, y); }
BUILTIN real max(real x, real y) { return fmax(x, y); }
BUILTIN real clamp(real x, real low, real high) { return fmin(fmax(x, low), high); }
BUILTIN real mix(real x, real y, real a) { return fma(y - x, a, x); }
BUILTIN real step(real edge, real x) { return x < edge ? 0 : 1; }
BUILTIN real sign(real x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }
BUILTIN real fdim(real x, real y) { return x <= y ? 0 : x - y; }
BUILTIN real maxmag(real x, real y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
BUILTIN real minmag(real x, real y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }

#if BITS > 16
BUILTIN real degrees(real x) { return x * DEGREES_PER_RADIAN; }
BUILTIN real radians(real x) { return x * RADIANS_PER_DEGREE; }

BUILTIN real smoothstep(real low, real high, real x) {
  real t = clamp((x - low) / (high - low), (real)0, (real)1);
  return t * t * fma(t, -2, 3);
}
#endif

BUILTIN real nan(real_bits code) { return AS(real, (real_bits)(AS(real_bits, (real)NAN) | (code & ~SIGN_BIT))); }

// Numbers of one sign are ordered as their bits are.
BUILTIN real nextafter(real x, real y) {
  real_bits next = AS(real_bits, x) + ((x < y) == (x > 0) ? 1 : -1);
  real stepped = x == 0 ? copysign(AS(real, (real_bits)1), y) : AS(real, next);
  return x < y || x > y ? stepped : x == y ? y : x + y;
}

BUILTIN real2 fract(real x) {
  real whole = __builtin_elementwise_floor(x), part = x - whole;
  part = part == 1 ? 1 - EPSILON / 2 : part;
  return (real2)(x == 0 || fabs(x) == INFINITY ? copysign(0, x) : part, whole);
}
