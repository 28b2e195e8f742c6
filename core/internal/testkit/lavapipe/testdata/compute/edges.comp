#version 450
// Bit fields of no bits and of all, quotients of each sign, and what `precise` forbids.
// tolerance: 0
// {"draw": {"groups": [1], "bindings": [{"binding": 0, "type": "int", "data": [0, 32, 32, 0, 31, 1, 0, 0, -7, 3, 7, -3, -7, -3, 6, 3]},
//                                       {"binding": 1, "type": "float", "data": [1e-9, 1.0002441, -1.0004883, 0]},
//                                       {"binding": 2, "type": "uint", "count": 128}]}}
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Pairs { ivec2 fields[4], quotients[4]; };
layout(binding = 1) readonly buffer Floats { float tiny, nearOne, minusSquare; };
layout(binding = 2) writeonly buffer Results { uvec4 results[]; };

void main() {
  uint i = gl_LocalInvocationID.x, n = 8 * i, bits = 0x9ABCDEF1u + i;
  int at = fields[i].x, count = fields[i].y;
  results[n++] = uvec4(bitfieldExtract(bits, at, count), bitfieldExtract(int(bits), at, count),
                       bitfieldInsert(0x12345678u, bits, at, count), bitfieldInsert(bits, 5u, 32, 0));
  results[n++] = uvec4(bitfieldExtract(bits, 0, 32), bitfieldExtract(int(bits), 0, 32), bitfieldExtract(int(bits), 32, 0),
                       bitfieldInsert(7u, bits, 0, 32));
  ivec2 q = quotients[i];
  results[n++] = uvec4(q.x / q.y, q.x / 4, int(2 * mod(q.x + 0.5, q.y)), findMSB(-int(i)));

  // Each has a twin that is not precise, with which it must not be merged.
  float loose = (tiny + 1.0) + -1.0, fused = nearOne * nearOne + minusSquare;
  precise float absorbed = (tiny + 1.0) + -1.0, rounded = nearOne * nearOne + minusSquare;
  results[n++] = uvec4(floatBitsToUint(absorbed), floatBitsToUint(rounded), loose < 1, fused < 1);
}
