// Exponentials. Each writes its result as 2^n * e^r, with |r| at most ln(2)/2.

// e^r - 1 for such an r.
PRIVATE real expm1_near_zero(real r) { return fma(r * r, expm1_tail(r), r); }

// x - n*ln(2). The first step is exact.
PRIVATE real minus_ln2_times(real x, real n) { return fma(n, -LN2_LOW, fma(n, -LN2, x)); }

// x limited to a range, or NaN.
PRIVATE real confine(real x, real low, real high) { return x < low ? low : x > high ? high : x; }

// factor * e^x, right even where e^x alone would leave the range.
PRIVATE real times_exp(real factor, pair x) {
  real limit = (MAX_SCALE - 1) * LN2, high = confine(x.high, -limit, limit);
  nearest n = nearest_to_product(high, LOG2_E);
  real r = minus_ln2_times(high, n.value) + (high == x.high ? x.low : 0);
  return scale(fma(factor, expm1_near_zero(r), factor), n.bits);
}

#if BITS == 32
// 2^t * e^r, where r is just the rounding error of t. Zero and infinity take no correction.
PRIVATE real corrected_exp2(real t, real r) {
  real power = hw_exp2(t), corrected = fma(power, r, power);
  return corrected > 0 ? corrected : power;
}

BUILTIN real exp2(real x) { return hw_exp2(x); }

BUILTIN real exp(real x) {
  real t = x * LOG2_E;
  return corrected_exp2(t, minus_ln2_times(x, t));
}

BUILTIN real exp10(real x) {
  real t = x * LOG2_10;
  return corrected_exp2(t, fma(t, -LOG10_2_LOW, fma(t, -LOG10_2, x)) * LN10);
}
#else
BUILTIN real exp(real x) { return times_exp(1, (pair){x, -0.0}); }
BUILTIN real exp2(real x) { return times_exp(1, pair_times((pair){LN2, LN2_LOW}, x)); }
BUILTIN real exp10(real x) { return times_exp(1, pair_times((pair){LN10, LN10_LOW}, x)); }
#endif

// 2^n * (1 + p) - 1, computed at half its size because 2^n may overflow where the result does not.
BUILTIN real expm1(real x) {
  real confined = confine(x, -(FRACTION_BITS + 3) * LN2, (BIAS + 1.25) * LN2);
  nearest n = nearest_to_product(confined, LOG2_E);
  real p = expm1_near_zero(minus_ln2_times(confined, n.value)), half_power = two_to(n.bits - 1);
  return fabs(x) < EPSILON / 4 ? x : 2 * fma(half_power, p, half_power - 0.5);
}
