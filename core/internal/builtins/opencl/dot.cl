// Dot products of four bytes, from cl_khr_integer_dot_product.

#include "prelude.h"

typedef char char4 __attribute__((ext_vector_type(4)));
typedef uchar uchar4 __attribute__((ext_vector_type(4)));

#define DOT(result, first, second, signs)                                                          \
  BUILTIN result dot(first p, second q) { return p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w; }  \
  BUILTIN result dot_acc_sat(first p, second q, result sum) {                                      \
    return __builtin_elementwise_add_sat(dot(p, q), sum);                                          \
  }                                                                                                \
  BUILTIN result dot_4x8packed_##signs##_##result(uint p, uint q) {                                \
    return dot(AS(first, p), AS(second, q));                                                       \
  }                                                                                                \
  BUILTIN result dot_acc_sat_4x8packed_##signs##_##result(uint p, uint q, result sum) {            \
    return dot_acc_sat(AS(first, p), AS(second, q), sum);                                          \
  }

DOT(uint, uchar4, uchar4, uu)
DOT(int, char4, char4, ss)
DOT(int, uchar4, char4, us)
DOT(int, char4, uchar4, su)
