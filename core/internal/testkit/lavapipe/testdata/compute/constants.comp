#version 450
// Specialization constants, also as the size of the group and as the length of arrays; tables; and control flow.
// spec: 0=6,1=5,2=1,3=!0x40200000
// {"draw": {"groups": [2], "bindings": [{"binding": 0, "type": "float", "count": 12}, {"binding": 1, "type": "float", "count": 12}]}}
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int length = 2;
layout(constant_id = 2) const bool reversed = false;
layout(constant_id = 3) const float scale = 1;
layout(binding = 0) readonly buffer Inputs { float inputs[]; };
layout(binding = 1) writeonly buffer Results { float results[]; };
shared float tile[gl_WorkGroupSize.x * 2];
const vec3 table[3] = vec3[](vec3(1, 2, 3), vec3(4, 5, 6), vec3(7, 8, 9));

float terms[length + 1];

float weigh(int i) {
  switch (i % 4) {
  case 0: terms[i] *= 2;
  case 1: return terms[i] + 1;
  default: break;
  }
  return terms[i] * table[i % 3][i / 3];
}

void main() {
  uint i = gl_LocalInvocationID.x;
  tile[2 * i + 1] = inputs[gl_GlobalInvocationID.x];
  barrier();
  float sum = 0;
  for (int j = 0; j <= length; j++) terms[j] = tile[2 * (reversed ? length - j : j) + 1];
  for (int j = 0; j <= i; j++) {
    if (j == 2 && terms[0] > 0) continue;
    sum += weigh(j);
  }
  results[gl_GlobalInvocationID.x] = sum * scale;
}
