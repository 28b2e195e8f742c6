// The Philox 4x32 generator of random numbers, with ten rounds.
kernel void k(global uint4 *out, uint seed, int count) {
  for (int n = 0; n < count; n++) {
    uint4 c = (uint4)(get_global_id(0), n, 0, 0);
    uint2 key = (uint2)(seed, ~seed);
#pragma unroll
    for (int round = 0; round < 10; round++) {
      const ulong first = (ulong)c.x * 0xD2511F53u, second = (ulong)c.z * 0xCD9E8D57u;
      c = (uint4)((uint)(second >> 32) ^ c.y ^ key.x, (uint)second, (uint)(first >> 32) ^ c.w ^ key.y, (uint)first);
      key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
    }
    out[n * get_global_size(0) + get_global_id(0)] = c;
  }
}
