// Numbers of twice the precision, as the sum of a real and a much smaller one. They serve where a
// later step magnifies errors, as the exponential does those of its argument.

typedef struct {
  real high, low;
} pair;

// The exact sum, if x is 0 or has the greater magnitude.
PRIVATE pair exact_sum(real x, real y) {
  real sum = x + y;
  return (pair){sum, x - sum + y};
}

PRIVATE pair exact_product(real x, real y) {
  real product = x * y;
  return (pair){product, fma(x, y, -product)};
}

// x + y, under the condition of exact_sum.
PRIVATE pair pair_sum(pair x, pair y) {
  pair sum = exact_sum(x.high, y.high);
  return (pair){sum.high, sum.low + (x.low + y.low)};
}

PRIVATE pair pair_times(pair x, real y) {
  pair product = exact_product(x.high, y);
  return (pair){product.high, fma(x.low, y, product.low)};
}

PRIVATE pair pair_product(pair x, pair y) {
  pair product = pair_times(x, y.high);
  return (pair){product.high, fma(x.high, y.low, product.low)};
}

// x/y, for the y that reciprocal takes.
PRIVATE pair pair_quotient(real x, pair y) {
  real r = reciprocal(y.high), q = x * r;
  return (pair){q, fma(-q, y.low, fma(-q, y.high, x)) * r};
}
