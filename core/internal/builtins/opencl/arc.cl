// The inverse trigonometric functions, in radians and in half turns.

// How large a radian and a half turn are.
typedef struct {
  real radian, half_turn;
} unit;

#define RADIANS ((unit){1, PI})
#define HALF_TURNS ((unit){ONE_OVER_PI, 1})

// asin(a) for a up to 1/2. Beyond that it gives acos(a)/2, which is asin(sqrt((1 - a)/2)).
PRIVATE real folded_asin(real a, unit u) {
  real z = a > 0.5 ? fma(a, -0.5, 0.5) : a * a, s = a > 0.5 ? sqrt(z) : a;
  return fma(s * z, asin_tail(z), s) * u.radian;
}

PRIVATE real asin_in(real x, unit u) {
  real folded = folded_asin(fabs(x), u);
  return copysign(fabs(x) > 0.5 ? fma(folded, -2, u.half_turn / 2) : folded, x);
}

PRIVATE real acos_in(real x, unit u) {
  real folded = copysign(folded_asin(fabs(x), u), x);
  return fabs(x) > 0.5 ? fma(folded, 2, x < 0 ? u.half_turn : 0) : u.half_turn / 2 - folded;
}

// atan(t) for t from 0 to 1, or if steep, atan(1/t).
PRIVATE real folded_atan(real t, bool steep, unit u) {
  real z = t * t, folded = fma(t * z, atan_tail(z), t) * u.radian;
  return steep ? u.half_turn / 2 - folded : folded;
}

PRIVATE real atan_in(real x, unit u) {
  real a = fabs(x);
  return copysign(folded_atan(a > 1 ? reciprocal(fmin(a, 0x1p100)) : a, a > 1, u), x);
}

PRIVATE real atan2_in(real y, real x, unit u) {
  real a = fabs(y), b = fabs(x);
  real folded = folded_atan(__divide(a > b ? b : a, a > b ? a : b), a > b, u);
  // Two zeros and two infinities have no quotient.
  folded = a != b ? folded : a == 0 ? 0 : u.half_turn / 4;
  return copysign(signbit(x) ? u.half_turn - folded : folded, y);
}

BUILTIN real asin(real x) { return asin_in(x, RADIANS); }
BUILTIN real acos(real x) { return acos_in(x, RADIANS); }
BUILTIN real atan(real x) { return atan_in(x, RADIANS); }
BUILTIN real atan2(real y, real x) { return atan2_in(y, x, RADIANS); }
BUILTIN real asinpi(real x) { return asin_in(x, HALF_TURNS); }
BUILTIN real acospi(real x) { return acos_in(x, HALF_TURNS); }
BUILTIN real atanpi(real x) { return atan_in(x, HALF_TURNS); }
BUILTIN real atan2pi(real y, real x) { return atan2_in(y, x, HALF_TURNS); }
