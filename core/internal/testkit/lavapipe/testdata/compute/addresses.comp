#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Buffers that are reached by their addresses, and arrays of descriptors.
// {"draw": {"groups": [3], "pushConstants": {"type": "ulong", "count": 2, "addresses": [{"offset": 0, "of": 0}, {"offset": 8, "of": 2}]},
//           "bindings": [{"type": "int", "count": 64},
//                        {"type": "int", "data": [0, 0, 20, 0]},
//                        {"type": "int", "data": [0, 0, 300, 0], "addresses": [{"offset": 0, "of": 1}]},
//                        {"binding": 1, "type": "int", "count": 16}, {"binding": 1, "element": 1, "type": "int", "count": 20},
//                        {"binding": 1, "element": 2, "type": "int", "count": 24},
//                        {"binding": 2, "type": "int", "data": [1, 2, 3, 4]}, {"binding": 2, "element": 1, "type": "int", "data": [5, 6, 7, 8]}]}}
layout(local_size_x = 8) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Number { int value; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; int value; };
layout(push_constant) uniform Pushed { Number numbers; Node list; };
layout(binding = 1) buffer Results { int values[]; } results[3];
layout(binding = 2) uniform Factors { ivec4 of; } factors[2];

int total(Node node) {
  int sum = 0;
  for (; uint64_t(node) != 0; node = node.next) sum += node.value;
  return sum;
}

void main() {
  uint i = gl_LocalInvocationIndex, group = gl_WorkGroupID.x;
  results[group].values[i] = numbers[gl_GlobalInvocationID.x].value * factors[group & 1].of[i & 3] + total(list);
  results[group].values[8 + i] = results[group].values.length() + factors[1].of.y;
  (numbers + 32 + gl_GlobalInvocationID.x).value = int(i);
}
