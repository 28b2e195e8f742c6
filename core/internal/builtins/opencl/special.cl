// The error and gamma functions.

PRIVATE real erf_near_zero(real x) { return x * erf_ratio(x * x); }

// erfc(x) for x >= 3/4. The function e^(x^2) * erfc(x) * (x + 3) is smooth in t = (x - 3)/(x + 3),
// so one polynomial covers it up to where erfc underflows.
PRIVATE real erfc_far(real x) {
  x = confine(x, 0, FOR_PRECISION(10.5, 27.5));
  real r = reciprocal(x + 3);
  return times_exp(erfc_scaled((x - 3) * r) * r, exact_product(x, -x));
}

BUILTIN real erf(real x) { return fabs(x) < 0.75 ? erf_near_zero(x) : copysign(1 - erfc_far(fabs(x)), x); }

BUILTIN real erfc(real x) {
  real far = erfc_far(fabs(x));
  return fabs(x) < 0.75 ? 1 - erf_near_zero(x) : x < 0 ? 2 - far : far;
}

// Gamma comes from Stirling's series from here on, and by reflection from the negative of this.
#define STIRLING_FROM 8

// log(gamma(x)) = (x - 1/2)(log(x) - 1) + log(2 pi)/2 - 1/2 + 1/12x - ...
PRIVATE pair log_gamma_far(real x) {
  real r = reciprocal(fmin(x, WHOLE));
  pair main = pair_times(pair_sum(log_pair(x), (pair){-1, 0}), x - 0.5);
  return pair_sum(main, (pair){fma(r, stirling_tail(r * r), STIRLING_CONSTANT), 0});
}

// Nearer to 0, gamma(x + 1) = x * gamma(x) leads to 1 + f with |f| <= 1/2. Then gamma(x) is
// gamma(1 + f) times a product if x > 1/2, and otherwise divided by it.
typedef struct {
  real product;
  real excess; // 1/gamma(1 + f) - 1
} recurrence;

PRIVATE recurrence gamma_recurrence(real x) {
  real n = rint(x), f = x - n, product = 1;
  for (real k = fmin(n, 1), end = fmax(n, 1); k < end; k++)
    product *= k == 0 ? copysign(f, n == 0 ? x : f) : f + k;
  return (recurrence){product, f * inverse_gamma_tail(f)};
}

PRIVATE bool is_pole(real x) { return x <= 0 && rint(x) == x; }

// gamma(x) * gamma(-x), for x <= -STIRLING_FROM.
PRIVATE real reflection(real x) { return quotient(-PI, x * sinpi(x)); }

BUILTIN real tgamma(real x) {
  real value;
  if (fabs(x) < STIRLING_FROM) {
    recurrence r = gamma_recurrence(x);
    value = __divide(x > 0.5 ? r.product : 1, x > 0.5 ? 1 + r.excess : r.product * (1 + r.excess));
  } else {
    pair log = log_gamma_far(confine(fabs(x), 0, 1000));
    value = times_exp(x < 0 ? reflection(x) : 1, x < 0 ? (pair){-log.high, -log.low} : log);
  }
  return x < 0 && is_pole(x) ? NAN : value;
}

BUILTIN real2 lgamma_r(real x) {
  real factor, rest;
  if (fabs(x) < STIRLING_FROM) {
    recurrence r = gamma_recurrence(x);
    factor = r.product;
    rest = -log1p(r.excess);
  } else {
    pair log = log_gamma_far(fabs(x));
    factor = x < 0 ? reflection(x) : 1;
    rest = copysign(log.high < INFINITY ? log.high + log.low : log.high, x);
  }
  real size = log(fabs(factor));
  real value = rest + (fabs(x) < STIRLING_FROM && x <= 0.5 ? -size : size);
  if (is_pole(x))
    return (real2)(INFINITY, 0);
  return (real2)(value, copysign(1, factor));
}

BUILTIN real lgamma(real x) { return lgamma_r(x).x; }
