#version 450
// Each float function of GLSL.std.450. The tolerance is for lavapipe's arc sine.
// tolerance: 5e-4
// {"draw": {"groups": [2], "bindings": [{"binding": 0, "type": "float", "count": 384},
//                                       {"binding": 1, "type": "float", "count": 8192}]}}
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Inputs { vec4 inputs[]; };
layout(binding = 1) writeonly buffer Results { vec4 results[]; };

uint next = 64 * gl_GlobalInvocationID.x;
void put(vec4 v) { results[next++] = v; }

void main() {
  uint i = 3 * gl_GlobalInvocationID.x;
  vec4 a = inputs[i], b = inputs[i + 1], c = inputs[i + 2];
  put(roundEven(a)); put(round(a)); put(trunc(a)); put(floor(a)); put(ceil(a)); put(fract(a)); put(abs(a));
  put(sign(trunc(a))); put(radians(a)); put(degrees(a)); put(mod(a, 0.75)); put(fma(a, b, c));
  put(sin(a)); put(cos(a)); put(tan(a / 2)); put(asin(a / 2)); put(acos(a / 2)); put(atan(3 * a)); put(atan(a, b));
  put(sinh(a)); put(cosh(a)); put(tanh(a * 30)); put(tanh(a)); put(asinh(a)); put(acosh(abs(a) + 1)); put(atanh(a / 2.5));
  put(pow(abs(a), b)); put(exp(a)); put(exp2(a)); put(log(abs(a))); put(log2(abs(a)));
  put(sqrt(abs(a))); put(inversesqrt(abs(a)));
  put(min(a, b)); put(max(a, b)); put(clamp(a, -0.5, 1)); put(mix(a, b, c)); put(step(a, b)); put(smoothstep(-1, 1, a));
  vec4 whole;
  put(modf(a, whole)); put(whole);
  ivec4 exponent;
  put(frexp(a, exponent)); put(vec4(exponent)); put(ldexp(b, exponent));
  put(vec4(length(a), distance(a.xy, b.xy), dot(a.xyz, b.xyz), length(a.x)));
  put(vec4(cross(a.xyz, b.xyz), normalize(a.x)));
  put(normalize(a)); put(faceforward(a, b, c)); put(reflect(a, b)); put(refract(normalize(a), normalize(b), abs(c.x)));
  put(unpackUnorm4x8(packUnorm4x8(a))); put(unpackSnorm4x8(packSnorm4x8(a)));
  put(vec4(unpackUnorm2x16(packUnorm2x16(a.xy)), unpackSnorm2x16(packSnorm2x16(a.zw))));
  put(unpackHalf2x16(packHalf2x16(floor(a.xy * 64) / 64)).xyyx);
  bvec4 less = lessThan(a, b);
  less[i & 3] = !less[(i + 1) & 3];
  put(mix(a, b, less)); put(vec4(any(less), all(less), isnan(a.x), isinf(ldexp(a.y, 128 - int(i)))));
}
