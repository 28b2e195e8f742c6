#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
// Floats of 16 bits, whose subnormal numbers are kept.
// tolerance: 4e-3
// {"draw": {"groups": [1], "bindings": [{"binding": 0, "type": "half", "count": 64}, {"binding": 1, "type": "half", "count": 512}]}}
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Inputs { f16vec4 inputs[]; };
layout(binding = 1) writeonly buffer Results { f16vec4 results[]; };

void main() {
  uint n = 8 * gl_LocalInvocationIndex;
  f16vec4 a = inputs[gl_LocalInvocationIndex], size = abs(a) + 0.25hf;
  results[n++] = a * a.yzwx + 0.5hf;
  results[n++] = a / size;
  results[n++] = sqrt(size) + inversesqrt(size);
  results[n++] = f16vec4(exp(a.x), log(size.y), sin(a.z), tanh(a.w));
  results[n++] = f16vec4(dot(a, a), floor(a.y), clamp(a.zw, 0.0hf, 1.0hf));
  results[n++] = f16vec4(vec4(unpackFloat2x16(0x01230345u + n).xyxy) * 32768);
}
