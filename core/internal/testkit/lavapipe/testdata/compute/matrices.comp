#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
// Cooperative matrices of lavapipe's one shape, with strides that count other things than their elements.
// lavapipe: unstable
// simd: 8
// targets: dg2
// {"draw": {"groups": [1], "bindings": [{"binding": 0, "type": "uint", "count": 64}, {"binding": 1, "type": "int", "count": 72}]}}
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Results { int results[]; };

void main() {
  coopmat<int8_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> left;
  coopmat<int8_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> right;
  coopmat<int, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> sum = coopmat<int, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(3);
  coopMatLoad(left, inputs, 0, 4, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(right, inputs, 32, 4, gl_CooperativeMatrixLayoutColumnMajor);
  sum = coopMatMulAdd(left, right, sum) * 2;
  for (int i = 0; i < sum.length(); i++) sum[i] = abs(sum[i]);
  coopMatStore(sum, results, 0, 8, gl_CooperativeMatrixLayoutRowMajor);

  uint i = gl_LocalInvocationIndex;
  results[64 + i] = dotPacked4x8EXT(int(inputs[i]), int(inputs[i + 8])) + int(dotPacked4x8AccSatEXT(inputs[i], inputs[9], 5u));
}
