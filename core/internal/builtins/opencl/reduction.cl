// Argument reduction for the trigonometric functions.

// An angle of quarters * pi/2 + rest, with |rest| at most a little over pi/4.
typedef struct {
  real rest;
  uint quarters;
} angle;

// Payne and Hanek's method, for large x. Let x = m * 2^e with m an integer. Of the bits of 2/pi,
// the early ones add only whole turns to x * 2/pi, and the late ones too little to matter. So m is
// multiplied, as an integer, by a window of WINDOW words whose place depends on e. The window is
// wide enough for the x that lies closest to a multiple of pi/2.
//
// All loops unroll, and the window is picked by selects, so the arrays are registers.
#define WINDOW FOR_PRECISION(3, 6)
#define PLACES FOR_PRECISION(8, 32)

PRIVATE void window_of_two_over_pi(uint first_bit, uint window[WINDOW]) {
  uint words[WINDOW + PLACES] = {0, TWO_OVER_PI_WORDS};
  UNROLLED for (int step = PLACES / 2; step > 0; step /= 2) {
    UNROLLED for (int i = 0; i < WINDOW + PLACES / 2; i++) {
      uint here = words[i], later = words[i + step];
      words[i] = first_bit & (32 * step) ? later : here;
    }
  }
  uint shift = first_bit % 32;
  UNROLLED for (int i = 0; i < WINDOW; i++) window[i] = words[i] << shift | words[i + 1] >> 1 >> (31 - shift);
}

PRIVATE angle reduce_large(real x) {
  real_bits m = (AS(real_bits, x) & ((1UL << FRACTION_BITS) - 1)) | 1UL << FRACTION_BITS;
  int e = (top_word(x) >> EXPONENT_SHIFT) - BIAS - FRACTION_BITS;
  uint window[WINDOW], turns[WINDOW] = {0};
  window_of_two_over_pi(e + 30, window); // past a word of zeros, less two bits for the quarters

  // The fraction of a turn, most significant word first.
  UNROLLED for (int j = 0; j < BITS / 32; j++) {
    uint factor = (ulong)m >> 32 * j, carry = 0;
    UNROLLED for (int i = WINDOW - 1; i >= j; i--) {
      ulong sum = join(umul_high(factor, window[i]), factor * window[i]) + turns[i - j] + carry;
      turns[i - j] = sum;
      carry = sum >> 32;
    }
  }

  // From the middle of a quarter on, measure back from the next. Halves of words convert exactly.
  uint back = (int)(turns[0] << 2) >> 31;
  real rest = 0;
  UNROLLED for (int i = WINDOW - 1; i >= 0; i--) {
    uint word = (turns[i] ^ back) & (i == 0 ? 0x3fffffff : ~0);
    rest = fma(fma(rest, 0x1p-16, word & 0xffff), 0x1p-16, word >> 16);
  }
  rest = fma(rest, 0x1p-15 * PI, rest * (0x1p-15 * PI_LOW));
  return (angle){back ? -rest : rest, (turns[0] >> 30) - back};
}

// Reduces x >= 0. Small x need only pi/2 in three parts, as Cody and Waite showed.
PRIVATE angle reduce(real x) {
  if (x >= FOR_PRECISION(0x1p17, 0x1p40) && x < INFINITY)
    return reduce_large(x);
  nearest n = nearest_to_product(x, 2 * ONE_OVER_PI);
  real rest = fma(n.value, -PI / 2, x);
  rest = fma(n.value, -PI_LOW / 2, rest);
  return (angle){fma(n.value, -PI_LOWER / 2, rest), n.bits};
}

// Reduces pi * x for x >= 0. All but the last product is exact.
PRIVATE angle reduce_half_turns(real x) {
  x -= 2 * floor(0.5 * x);
  nearest n = nearest_to_product(x, 2);
  real rest = fma(n.value, -0.5, x);
  return (angle){fma(rest, PI, rest * PI_LOW), n.bits};
}
