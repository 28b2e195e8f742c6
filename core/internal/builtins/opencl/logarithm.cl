// Logarithms. Each writes its argument as 2^n * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).

#define LOG_SPLIT 0x1.6ap-1

// log(1 + f) - f.
PRIVATE real log1p_excess(real f) { return f * f * log1p_tail(f); }

// result if x is finite and above 0, and otherwise what any logarithm of x is.
PRIVATE real or_special_log(real x, real result) {
  real special = FOR_PRECISION(hw_log2(x), x == 0 ? -INFINITY : x > 0 ? x : NAN);
  return x > 0 && x < INFINITY ? result : special;
}

// log(x) + small.
PRIVATE real log_plus(real x, real small) {
  parts p = split(x, LOG_SPLIT);
  real f = p.mantissa - 1, n = p.exponent;
  return or_special_log(x, fma(n, LN2, f + fma(f * f, log1p_tail(f), fma(n, LN2_LOW, small))));
}

BUILTIN real log(real x) { return log_plus(x, -0.0); }

// What the sum 1 + x loses comes back through the logarithm's slope.
BUILTIN real log1p(real x) {
  real sum = 1 + x, lost = x - (sum - 1);
  return x == 0 ? x : log_plus(sum, sum < WHOLE ? lost * reciprocal(sum) : 0);
}

BUILTIN real log2(real x) {
  parts p = split(x, LOG_SPLIT);
  real f = p.mantissa - 1;
  return or_special_log(x, p.exponent + fma(f, LOG2_E, log1p_excess(f) * LOG2_E));
}

BUILTIN real log10(real x) {
  parts p = split(x, LOG_SPLIT);
  real f = p.mantissa - 1, n = p.exponent;
  real small = fma(log1p_excess(f), LOG10_E, fma(f, LOG10_E_LOW, n * LOG10_2_LOW));
  return or_special_log(x, fma(n, LOG10_2, fma(f, LOG10_E, small)));
}

// log(x) with some ten bits more than a real has. With s = (m - 1)/(m + 1),
// log(m) = 2s + 2s^3/3 + 2s^5/5 + ..., and only the first two terms need pairs.
PRIVATE pair log_pair(real x) {
  parts p = split(x, LOG_SPLIT);
  pair s = pair_quotient(p.mantissa - 1, exact_sum(1, p.mantissa));
  pair square = pair_product(s, s), cube = pair_product(square, s);
  pair factor = exact_sum(TWO_THIRDS, fma(square.high, atanh_tail(square.high), TWO_THIRDS_LOW));
  pair series = pair_sum((pair){2 * s.high, 2 * s.low}, pair_product(cube, factor));
  pair sum = pair_sum(pair_times((pair){LN2, LN2_LOW}, p.exponent), series);
  return (pair){or_special_log(x, sum.high), sum.low};
}
