#version 450
// Booleans in buffers, in private arrays and in shared memory, where each component is a place of its own.
// {"draw": {"groups": [1], "bindings": [{"binding": 0, "type": "uint", "data": [0, 7, 0, 256, 1, 0, 0, 1]},
//                                       {"binding": 1, "type": "uint", "count": 160}]}}
layout(local_size_x = 40) in;
struct Flags { bool first; bvec3 rest; };
layout(binding = 0) readonly buffer Inputs { bvec4 given[2]; };
layout(binding = 1) writeonly buffer Results { bvec4 results[]; };
shared bvec4 votes[10];
shared Flags flags[40];
const bvec2 table[3] = bvec2[](bvec2(true, false), bvec2(false, true), bvec2(true));

void main() {
  uint i = gl_LocalInvocationID.x;
  bvec4 own[2] = bvec4[](given[0], given[1]);
  own[i & 1][i % 3] = table[i % 3][i >> 1 & 1];
  votes[i % 10][i / 10] = i % 3 == 0;
  flags[i] = Flags(own[0].w, own[i >> 2 & 1].xyz);
  barrier();
  Flags other = flags[39 - i];
  results[i] = notEqual(votes[i / 4], bvec4(other.first, other.rest));
}
