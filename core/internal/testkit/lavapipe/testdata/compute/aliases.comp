#version 450
#extension GL_EXT_buffer_reference : require
// One buffer is reached by its slot, by a computed index and by its address. Each way sees the others' stores.
// {"draw": {"groups": [1], "pushConstants": {"type": "uint", "data": [0, 0, 1, 0], "addresses": [{"offset": 0, "of": 1}]},
//           "bindings": [{"binding": 0, "type": "uint", "count": 8}, {"binding": 0, "element": 1, "type": "uint", "count": 8},
//                        {"binding": 1, "type": "uint", "count": 32}]}}
layout(local_size_x = 8) in;
layout(buffer_reference) buffer Words { uint words[]; };
layout(push_constant) uniform Pushed { Words far; uint which; };
layout(binding = 0) buffer Near { uint words[]; } near[2];
layout(binding = 1) writeonly buffer Results { uvec4 results[]; };

void main() {
  uint i = gl_LocalInvocationID.x;
  uvec4 seen;
  near[1].words[i] = 1;
  near[which].words[i] += 10;
  seen.x = near[1].words[i];
  near[1].words[i] = 100;
  seen.y = near[which].words[i];
  memoryBarrierBuffer();
  far.words[i] += 1000;
  memoryBarrierBuffer();
  seen.z = near[1].words[i];
  seen.w = near[0].words[i];
  results[i] = seen;
}
