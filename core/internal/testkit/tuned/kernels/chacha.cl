// The ChaCha20 stream cipher, one block to a work-item.
#define MIX(a, b, c, n) x[a] += x[b], x[c] = rotate(x[c] ^ x[a], n##u)
#define QUARTER(a, b, c, d) MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7)

kernel void k(constant uint *state, global uint *text) {
  uint start[16], x[16];
  for (int i = 0; i < 16; i++) start[i] = state[i];
  start[12] += get_global_id(0);
  for (int i = 0; i < 16; i++) x[i] = start[i];
  for (int round = 0; round < 10; round++) {
    QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
    QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
  }
  for (int i = 0; i < 16; i++) text[get_global_id(0) * 16 + i] ^= x[i] + start[i];
}
