#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
// Integers of each width, in arithmetic, in buffers and in push constants.
// {"draw": {"groups": [1], "pushConstants": {"type": "uchar", "data": [1, 254, 3, 200, 0, 0, 0, 0, 5, 6, 7, 8, 9, 10, 11, 12]},
//           "bindings": [{"binding": 0, "type": "uint", "count": 128}, {"binding": 1, "type": "uint", "count": 2048}]}}
layout(local_size_x = 4, local_size_y = 2, local_size_z = 2) in;
layout(push_constant) uniform Pushed { uint8_t small; int8_t negative; int16_t middle; uint64_t large; };
layout(binding = 0) readonly buffer Words { ivec4 words[]; };
layout(binding = 0) readonly buffer Bytes { i8vec4 bytes[]; };
layout(binding = 0) readonly buffer Shorts { uint16_t shorts[]; };
layout(binding = 1) writeonly buffer Results { ivec4 results[]; };

void main() {
  uint i = gl_LocalInvocationIndex, n = 32 * i;
  ivec4 a = words[2 * i] >> (2 * i), b = words[2 * i + 1];
  uvec4 u = uvec4(a), v = uvec4(b), high, low;
  results[n++] = abs(a) + sign(a >> 3);
  results[n++] = clamp(a, -1000, 1000) ^ ivec4(clamp(u, 5u, 70000u));
  results[n++] = min(a, b) - max(a, b) + ivec4(min(u, v) ^ max(u, v));
  results[n++] = findLSB(a & 0xF0);
  results[n++] = findMSB(a >> 2) * 64 + findMSB(u & 0x80000003u);
  results[n++] = bitCount(a) + bitfieldReverse(b);
  results[n++] = bitfieldExtract(b, int(i), 7) + ivec4(bitfieldExtract(v, 3, int(i)));
  results[n++] = bitfieldInsert(a, b, int(i), 9);
  results[n++] = b / (abs(a) % 100 + 1) + ivec4(v % (u | 1u));
  results[n++] = ivec4(uaddCarry(u, v, high) + high + usubBorrow(u, v, low) * low);
  umulExtended(u, v, high, low);
  results[n++] = ivec4(high ^ low);
  results[n++] = ivec4(bytes[i] * negative + i8vec4(small));
  results[n++] = ivec4(int16_t(shorts[i + 1]) / middle, shorts[i] >> 3, pack32(u8vec4(v)), unpack8(b.x).z);
  uint64_t wide = large * pack64(v.xy) >> i;
  results[n++] = ivec4(unpack32(wide), unpack32(int64_t(wide) / (b.z | 1)));
  results[n++] = ivec4(gl_LocalInvocationID, gl_WorkGroupSize.y);
}
