// Powers, as e^(y * log |x|) in pairs. Zeros and infinities take care of themselves on that path.

PRIVATE real power_of_magnitude(real x, pair y) { return times_exp(1, pair_product(log_pair(fabs(x)), y)); }

// A float cannot hold every int.
PRIVATE pair int_pair(int n) { return exact_sum(n & ~0xff, n & 0xff); }

// Squares are set apart so that all else folds away when the exponent is the constant 2.
BUILTIN real pow(real x, real y) {
  real power = fabs(x) == 1 || y == 0 ? 1 : times_exp(1, pair_times(log_pair(fabs(x)), y));
  bool whole = rint(y) == y, odd = whole && rint(0.5 * y) != 0.5 * y;
  power = odd ? copysign(power, x) : power;
  power = x < 0 && x > -INFINITY && !whole ? NAN : power;
  return y == 2 ? x * x : power;
}

BUILTIN real powr(real x, real y) { return times_exp(1, pair_times(log_pair(x), y)); }

BUILTIN real pown(real x, int n) {
  real power = power_of_magnitude(x, int_pair(n));
  return n == 0 ? 1 : n == 2 ? x * x : n & 1 ? copysign(power, x) : power;
}

BUILTIN real rootn(real x, int n) {
  real root = power_of_magnitude(x, pair_quotient(1, int_pair(n)));
  return n & 1 ? copysign(root, x) : n == 0 || x < 0 ? NAN : root;
}
