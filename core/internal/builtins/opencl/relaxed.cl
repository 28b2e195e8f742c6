// What a call with the flag afn gets in place of the function without the prefix. Each keeps within the bounds of the
// OpenCL C specification's table for unsafe math optimizations, or is the formula that the table offers.

BUILTIN float __relaxed_exp(float x) { return native_exp(x); }
BUILTIN float __relaxed_exp10(float x) { return native_exp10(x); }
BUILTIN float __relaxed_log(float x) { return native_log(x); }
BUILTIN float __relaxed_log2(float x) { return native_log2(x); }
BUILTIN float __relaxed_log10(float x) { return native_log10(x); }

BUILTIN float __relaxed_sin(float x) { return hw_sin(x); }
BUILTIN float __relaxed_cos(float x) { return hw_cos(x); }
BUILTIN float __relaxed_tan(float x) { return native_tan(x); }
BUILTIN float __relaxed_sinpi(float x) { return hw_sin(x * PI); }
BUILTIN float __relaxed_cospi(float x) { return hw_cos(x * PI); }
BUILTIN real2 __relaxed_sincos(float x) { return (real2)(hw_sin(x), hw_cos(x)); }

int saturated_int(float) INTRINSIC("llvm.fptosi.sat.i32.f32");

// The magnitude, with x's sign if n is odd.
PRIVATE float signed_if_odd(float magnitude, float x, int n) {
  return AS(float, AS(uint, magnitude) | AS(uint, x) & (uint)n << 31);
}

BUILTIN float __relaxed_powr(float x, float y) { return native_powr(x, y); }

// Squares and zeroth powers stay exact. With a constant exponent the other cases fold away.
BUILTIN float __relaxed_pow(float x, float y) {
  float power = signed_if_odd(native_powr(fabs(x), y), x, saturated_int(y));
  return y == 2 ? x * x : y == 0 ? 1 : power;
}

BUILTIN float __relaxed_pown(float x, int n) {
  return n == 2 ? x * x : n == 0 ? 1 : signed_if_odd(native_powr(fabs(x), n), x, n);
}

BUILTIN float __relaxed_rootn(float x, int n) { return signed_if_odd(native_powr(fabs(x), hw_inv(n)), x, n); }
BUILTIN float __relaxed_cbrt(float x) { return signed_if_odd(native_powr(fabs(x), 1.0f / 3), x, 1); }

// The formulas below cancel near zero. Up to here the functions are within 700 ulp of their first term.
#define NEARLY_LINEAR 0x1p-7f

BUILTIN float __relaxed_tanh(float x) {
  return fabs(x) < NEARLY_LINEAR ? x : fma(-2, hw_inv(hw_exp2(x * (2 * LOG2_E)) + 1), 1);
}

// e^x / 2, which overflows later than e^x.
PRIVATE float half_exp(float x) { return hw_exp2(fma(x, LOG2_E, -1)); }

BUILTIN float __relaxed_cosh(float x) { return half_exp(x) + half_exp(-x); }
BUILTIN float __relaxed_sinh(float x) { return fabs(x) < NEARLY_LINEAR ? x : half_exp(x) - half_exp(-x); }

BUILTIN float __relaxed_atanh(float x) {
  return fabs(x) < NEARLY_LINEAR ? x : hw_log2((1 + x) * hw_inv(1 - x)) * (LN2 / 2);
}

// These take their first two terms, since the error of log2 near 1 is absolute.
BUILTIN float __relaxed_expm1(float x) { return fabs(x) < NEARLY_LINEAR ? fma(0.5f * x, x, x) : native_exp(x) - 1; }
BUILTIN float __relaxed_log1p(float x) { return fabs(x) < NEARLY_LINEAR ? fma(-0.5f * x, x, x) : native_log(1 + x); }
