// Sine, cosine and tangent.

PRIVATE real sine(angle a) {
  real r = a.rest, z = r * r;
  real sin = fma(r * z, sin_tail(z), r), cos = fma(z, cos_tail(z), 1);
  real value = a.quarters & 1 ? cos : sin;
  return with_top_word(value, top_word(value) ^ (a.quarters & 2) << 30);
}

PRIVATE real cosine(angle a) { return sine((angle){a.rest, a.quarters + 1}); }

PRIVATE real tangent(angle a) {
  real r = a.rest, z = r * r, tan = fma(r * z, tan_tail(z), r);
  return a.quarters & 1 ? quotient(-1, tan) : tan;
}

BUILTIN real sin(real x) { return times_sign(sine(reduce(fabs(x))), x); }
BUILTIN real cos(real x) { return cosine(reduce(fabs(x))); }
BUILTIN real tan(real x) { return times_sign(tangent(reduce(fabs(x))), x); }

BUILTIN real2 sincos(real x) {
  angle a = reduce(fabs(x));
  return (real2)(times_sign(sine(a), x), cosine(a));
}

// Adding 0 turns -0 into the +0 that OpenCL asks for.
BUILTIN real sinpi(real x) { return times_sign(sine(reduce_half_turns(fabs(x))) + 0, x); }
BUILTIN real cospi(real x) { return cosine(reduce_half_turns(fabs(x))) + 0; }

BUILTIN real tanpi(real x) {
  angle a = reduce_half_turns(fabs(x));
  real on_axis = a.quarters & 1 ? INFINITY : 0;
  return times_sign(a.rest != 0 ? tangent(a) : a.quarters & 2 ? -on_axis : on_axis, x);
}
