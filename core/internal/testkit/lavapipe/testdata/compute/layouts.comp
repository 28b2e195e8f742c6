#version 450
#extension GL_EXT_scalar_block_layout : require
// Matrices by rows and by columns, whole structs, padded arrays, and the length of a buffer.
// tolerance: 1e-4
// {"draw": {"groups": [2, 2], "pushConstants": {"type": "float", "data": [1, 2, 3, 4, 5, 6, 7, 8]},
//           "bindings": [{"binding": 0, "type": "float", "count": 128}, {"set": 2, "binding": 5, "type": "float", "count": 64},
//                        {"set": 1, "binding": 0, "type": "float", "count": 1100}]}}
layout(local_size_x = 3) in;
struct Part { vec3 place; float weights[2]; mat2x3 frame; };
layout(push_constant) uniform Pushed { mat2 turn; float table[4]; };
layout(binding = 0, std140) uniform Scene { layout(row_major) mat3x2 wide; mat4 square; layout(row_major) Part parts[2]; };
layout(set = 2, binding = 5, scalar) readonly buffer Packed { float first; vec3 points[]; };
struct Result { Part part; mat4 inverted; mat3 product; mat2 small; vec4 numbers; };
layout(set = 1, binding = 0, std430, row_major) buffer Results { Result results[]; };

void main() {
  uint i = gl_GlobalInvocationID.x + gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 3;
  Part part = parts[i & 1];
  mat4 m = square + mat4(6 + i);
  results[i].part = part;
  results[i].part.frame[i & 1][i % 3] = table[i & 3];
  results[i].inverted = inverse(m);
  results[i].product = part.frame * wide + outerProduct(points[i], part.place) * inverse(mat3(m)) * 2;
  results[i].small = inverse(transpose(turn)) * (wide * part.frame);
  results[i].numbers = vec4(wide * points[i + 1], (points[i] * part.frame).y, determinant(m) + determinant(mat3(m)));
  results[i].small[1] += wide[i % 3] + vec2(points.length(), results.length()) * determinant(turn);
}
