// The permutation of SHA-3, on one state for each work-item.
constant uchar turns[25] = {0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14};

kernel void k(global ulong *states, constant ulong *roundConstants) {
  ulong a[25];
  for (int i = 0; i < 25; i++) a[i] = states[i * get_global_size(0) + get_global_id(0)];
  for (int round = 0; round < 24; round++) {
    ulong parity[5], b[25];
#pragma unroll
    for (int x = 0; x < 5; x++) parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
#pragma unroll
    for (int i = 0; i < 25; i++) {
      const int x = i % 5, y = i / 5;
      b[y + (2 * x + 3 * y) % 5 * 5] = rotate(a[i] ^ parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1ul), (ulong)turns[i]);
    }
#pragma unroll
    for (int i = 0; i < 25; i++) a[i] = b[i] ^ ~b[i / 5 * 5 + (i + 1) % 5] & b[i / 5 * 5 + (i + 2) % 5];
    a[0] ^= roundConstants[round];
  }
  for (int i = 0; i < 25; i++) states[i * get_global_size(0) + get_global_id(0)] = a[i];
}
