#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_null_initializer : require
// Sub-groups, shared memory, barriers and atomics.
// simd: 8
// {"draw": {"groups": [2], "bindings": [{"binding": 0, "type": "uint", "count": 48}, {"binding": 1, "type": "uint", "count": 1924}]}}
layout(local_size_x = 24) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) coherent buffer Results { uint sum, greatest, bits; int least; uvec4 results[]; };
shared uint counts[5] = {};
shared uint mirror[24];

void main() {
  uint i = gl_LocalInvocationIndex, x = inputs[gl_GlobalInvocationID.x], n = 10 * gl_GlobalInvocationID.x;
  atomicAdd(counts[x % 5], 1);
  mirror[23 - i] = x;
  atomicAdd(sum, x); atomicMax(greatest, x); atomicXor(bits, x); atomicMin(least, int(x));
  memoryBarrierBuffer();
  barrier();
  uvec4 odd = subgroupBallot(x % 2 == 1);
  results[n++] = uvec4(counts[i % 5], mirror[i], gl_SubgroupID, gl_NumSubgroups);
  results[n++] = uvec4(gl_SubgroupSize, gl_SubgroupInvocationID, odd.x, subgroupBallotBitCount(odd));
  results[n++] = uvec4(gl_SubgroupEqMask.x, gl_SubgroupLtMask.x, gl_SubgroupGeMask.x, gl_SubgroupGtMask.x + gl_SubgroupLeMask.y);
  results[n++] = uvec4(subgroupAdd(x), subgroupExclusiveAdd(x), subgroupMin(int(x)), subgroupInclusiveXor(x));
  results[n++] = uvec4(subgroupShuffle(x, x & 3), subgroupShuffleXor(x, 2), subgroupBroadcast(x, 1), subgroupElect());
  results[n++] = uvec4(subgroupAny(x < 1 << 28), subgroupAll(x > 1 << 28), subgroupAllEqual(uvec2(1, i / 12)), subgroupQuadSwapVertical(x));
  results[n++] = uvec4(subgroupMax(uvec2(x, i)), subgroupOr(bvec2(i == 9, false)));
  if (x % 3 != 0) {
    results[n] = uvec4(subgroupAdd(i), subgroupBroadcastFirst(i), subgroupBallot(true).x, subgroupInclusiveAdd(1));
  }
}
