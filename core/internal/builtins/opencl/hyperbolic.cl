// The hyperbolic functions and their inverses.

// (e^x + sign * e^-x) / 2 for x >= 0.
PRIVATE real half_exp_sum(real x, real sign) {
  real h = times_exp(0.5, (pair){x, -0.0});
  return fma(0.25 * sign, reciprocal(fmin(h, WHOLE)), h);
}

BUILTIN real cosh(real x) { return half_exp_sum(fabs(x), 1); }

BUILTIN real sinh(real x) {
  real a = fabs(x), near_zero = fma(a * a * a, sinh_tail(a * a), a);
  return copysign(a < 1 ? near_zero : half_exp_sum(a, -1), x);
}

// From 20 on tanh rounds to 1.
BUILTIN real tanh(real x) {
  real a = fabs(x), near_zero = fma(a * a * a, tanh_tail(a * a), a);
  real far = fma(-2, reciprocal(exp(2 * fmin(a, 20)) + 1), 1);
  return copysign(a >= 0.75 ? far : near_zero, x);
}

// From WHOLE on, asinh(x) and acosh(x) are both log(2x).
BUILTIN real asinh(real x) {
  real a = fabs(x), excess = a + quotient(a * a, 1 + sqrt(fma(a, a, 1)));
  return copysign(log1p(a < WHOLE ? excess : a) + (a < WHOLE ? 0 : LN2), x);
}

BUILTIN real acosh(real x) {
  real t = x - 1, excess = t + sqrt(fma(t, t, 2 * t));
  return x < 1 ? NAN : log1p(x < WHOLE ? excess : x) + (x < WHOLE ? 0 : LN2);
}

BUILTIN real atanh(real x) {
  real a = fabs(x);
  return copysign(a < 1 ? 0.5 * log1p(quotient(2 * a, 1 - a)) : a == 1 ? INFINITY : NAN, x);
}
