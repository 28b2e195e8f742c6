// A divisor that is known to be a power of two takes a shift or a mask, and no reciprocal.

// tgllp: 0 math.
// bmg: 0 math.
kernel void halvedSpan(ARGUMENTS) {
  int x = in[ME], id = ME;
  uint sum = 0;
#pragma nounroll
  for (int span = 1 << 30; span > 0; span >>= 1) {
    sum = sum * 3 + x / span + (x - id) % span + id / span + in[ME] % (uint)span;
  }
  out[ME] = sum;
}

// Clang freezes a span that both divides and leaves a remainder.
// tgllp: 0 math.
// bmg: 0 math.
kernel void frozenSpan(ARGUMENTS) {
  int x = in[ME];
  uint sum = 0;
#pragma nounroll
  for (int span = 128; span > 0; span >>= 1) sum = sum * 3 + (x / span ^ x % span);
  out[ME] = sum;
}

// The last span is the sign bit.
// tgllp: 0 math.
// bmg: 0 math.
kernel void doubledSpan(ARGUMENTS) {
  int x = ME == 0 ? INT_MIN : in[ME];
  uint sum = 0;
#pragma nounroll
  for (uint span = 1; span != 0; span <<= 1) {
    sum = sum * 3 + x % (int)span + (x & INT_MAX) / (int)span + (uint)x / span;
  }
  out[ME] = sum;
}

// tgllp: 0 math.
// bmg: 0 math.
kernel void wideSpan(ARGUMENTS) {
  long x = upsample((int)in[ME], in[ME + 64]);
  ulong sum = 0;
#pragma nounroll
  for (long span = 1L << 62; span > 0; span >>= 1) sum = sum * 3 + x / span + (x + 1) % span + (ulong)x / span;
  vstore2(as_uint2(sum), ME, out);
}

// The first divisor may be negative, and the second is no power of two.
kernel void trueDivisions(ARGUMENTS) {
  int x = ME == 0 ? INT_MIN : in[ME];
  uint sum = 0;
#pragma nounroll
  for (uint span = 1; span != 0; span <<= 1) sum = sum * 3 + x / (int)span;
#pragma nounroll
  for (int span = 96; span > 0; span >>= 1) sum = sum * 3 + x / span;
  out[ME] = sum;
}
