#version 450
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_clustered : require
#pragma use_vulkan_memory_model
// What Debian 12's lavapipe lacks: blocks that overlap in shared memory, and clusters. Also 64-bit atomics and doubles.
// lavapipe: unstable
// targets: skl mtl bmg
// {"draw": {"groups": [2], "bindings": [{"binding": 0, "type": "uint", "count": 32}, {"binding": 1, "type": "uint", "count": 260}]}}
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) buffer Results { uint64_t total; uint flag; uvec4 results[]; };
shared Words { uint words[16]; };
shared Bytes { uint8_t bytes[64]; };

void main() {
  uint i = gl_LocalInvocationIndex, x = inputs[gl_GlobalInvocationID.x], n = 2 * gl_GlobalInvocationID.x;
  words[i] = x;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
  atomicAdd(total, uint64_t(x) << 20);
  atomicStore(flag, 7u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  atomicCompSwap(results[n + 1].x, 0, x);
  results[n] = uvec4(bytes[63 - 3 * i], subgroupClusteredAdd(x, 4), unpackDouble2x32(floor(sqrt(double(x)) * 4) + 0.5));
}
