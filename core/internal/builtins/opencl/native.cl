// The native_ functions: the hardware's own, whatever their accuracy.

BUILTIN float native_recip(float x) { return hw_inv(x); }
BUILTIN float native_divide(float x, float y) { return x * hw_inv(y); }
BUILTIN float native_sqrt(float x) { return hw_sqrt(x); }
BUILTIN float native_rsqrt(float x) { return hw_rsqrt(x); }
BUILTIN float native_exp2(float x) { return hw_exp2(x); }
BUILTIN float native_exp(float x) { return hw_exp2(x * LOG2_E); }
BUILTIN float native_exp10(float x) { return hw_exp2(x * LOG2_10); }
BUILTIN float native_log2(float x) { return hw_log2(x); }
BUILTIN float native_log(float x) { return hw_log2(x) * LN2; }
BUILTIN float native_log10(float x) { return hw_log2(x) * LOG10_2; }
BUILTIN float native_powr(float x, float y) { return hw_exp2(y * hw_log2(x)); }
BUILTIN float native_sin(float x) { return hw_sin(x); }
BUILTIN float native_cos(float x) { return hw_cos(x); }
BUILTIN float native_tan(float x) { return hw_sin(x) * hw_inv(hw_cos(x)); }
