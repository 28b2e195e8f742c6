// The geometric functions.

BUILTIN real dot(real p, real q) { return p * q; }
BUILTIN real dot(real2 p, real2 q) { return fma(p.y, q.y, p.x * q.x); }
BUILTIN real dot(real3 p, real3 q) { return fma(p.z, q.z, dot(p.xy, q.xy)); }
BUILTIN real dot(real4 p, real4 q) { return fma(p.w, q.w, dot(p.xyz, q.xyz)); }

// Without fma, so that the cross product of a vector with itself is exactly zero.
BUILTIN real3 cross(real3 p, real3 q) { return p.yzx * q.zxy - p.zxy * q.yzx; }
BUILTIN real4 cross(real4 p, real4 q) { return (real4)(cross(p.xyz, q.xyz), 0); }

BUILTIN real length(real p) { return fabs(p); }
BUILTIN real normalize(real p) { return fabs(p) > 0 ? copysign(1, p) : p; }

// Infinite elements point the way by themselves: they count as 1, and the others as 0.
PRIVATE real infinite_part(real x) { return fabs(x) == INFINITY ? copysign(1, x) : 0 * x; }

#define FOR_VECTOR(vector, n)                                                                      \
  BUILTIN real length(vector p) {                                                                  \
    real s = rescaling(dot(p, p));                                                                 \
    return sqrt(dot(p * s, p * s)) * invert_power(s);                                              \
  }                                                                                                \
  BUILTIN vector normalize(vector p) {                                                             \
    real squares = dot(p, p);                                                                      \
    if (squares < SMALL_SQUARE || squares == INFINITY) {                                           \
      p *= rescaling(squares);                                                                     \
      if (dot(p, p) == INFINITY)                                                                   \
        UNROLLED for (int i = 0; i < n; i++) p[i] = infinite_part(p[i]);                           \
      squares = fmax(dot(p, p), SMALLEST_NORMAL);                                                  \
    }                                                                                              \
    return p * rsqrt(squares);                                                                     \
  }

FOR_VECTOR(real2, 2)
FOR_VECTOR(real3, 3)
FOR_VECTOR(real4, 4)

#define FOR_ANY_LENGTH(vector)                                                                     \
  BUILTIN real distance(vector p, vector q) { return length(p - q); }                              \
  BUILTIN real fast_length(vector p) { return sqrt(dot(p, p)); }                                   \
  BUILTIN real fast_distance(vector p, vector q) { return fast_length(p - q); }                    \
  BUILTIN vector fast_normalize(vector p) { return p * (dot(p, p) == 0 ? 1 : rsqrt(dot(p, p))); }

FOR_ANY_LENGTH(real)
FOR_ANY_LENGTH(real2)
FOR_ANY_LENGTH(real3)
FOR_ANY_LENGTH(real4)
