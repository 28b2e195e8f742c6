// bmg: 0 r[a0
kernel void constantShuffles(ARGUMENTS) {
  uint x = in[ME];
  for (int i = 0; i < n; i++) x = sub_group_broadcast(x, 3) * 7 + sub_group_broadcast(x, 0) + x;
  ushort word = x;
  out[ME] = x + sub_group_broadcast(word, 7) + as_uint(sub_group_broadcast(as_float(in[ME] >> 2), 1));
}

// The channel that was read takes the other arm, and overwrites its own element before the rest use the result.
kernel void broadcastOutlivesItsSource(ARGUMENTS) {
  uint x = in[ME];
  for (int i = 0; i < n; i++) {
    float shown = as_float(sub_group_broadcast(x, 2));
    if (LANE == 2) {
      x += in[i];
      in[1000 + ME] = x;
    } else {
      out[64 + ME] = as_uint(shown);
      x = in[x & 63] + as_uint(shown);
    }
  }
  out[ME] = x;
}

// tgllp: 0 r[a0
// bmg: 0 r[a0
kernel void butterflies(ARGUMENTS) {
  uint x = in[ME];
  x = x * 3 + sub_group_shuffle_xor(x, 1);
  x = x * 3 + as_uint(sub_group_shuffle_xor(as_float(x >> 2), 2));
  x = x * 3 + sub_group_shuffle_xor((ushort)(x * 5), 1) + sub_group_shuffle_xor((ushort)(x * 7), 4);
  x = x * 3 + sub_group_shuffle_xor(x, 4);
  out[ME] = x;
}

// Pairs leave at different times, and each keeps what it was given last.
kernel void butterflyLeavesALoop(ARGUMENTS) {
  uint x = in[ME], y, trips = in[200 + ME / 2] & 7;
  do {
    y = sub_group_shuffle_xor(x, 1);
    x = x * 3 + 1;
  } while (trips--);
  out[ME] = y;
}

kernel void otherShuffles(ARGUMENTS) {
  uint x = in[ME], y = in[64 + ME];
  if (get_sub_group_size() == get_max_sub_group_size()) {
    x = x * 3 + sub_group_shuffle_xor(x, 3) + sub_group_shuffle_xor(y, get_max_sub_group_size() / 2);
    x = x * 3 + intel_sub_group_shuffle_down(x, y, 3) + intel_sub_group_shuffle_down(y, x, 8) * 5;
    x = x * 3 + intel_sub_group_shuffle_down((ushort)x, (ushort)y, 1) + intel_sub_group_shuffle_up(x, y, 2);
    x = x * 3 + sub_group_shuffle((ushort)x, y & 7) + sub_group_shuffle((ulong)x * y, 5) / 3;
  }
  out[ME] = x;
}

// A block's address is a scalar offset. Only the data port's writes keep their 64 bits.
// dg2: 0 A64
// tgllp: 1 A64
kernel void blocks(ARGUMENTS) {
  if (get_sub_group_size() < get_max_sub_group_size()) return;
  global uint *row = in + 400 + get_sub_group_id() * 64;
  uint2 sum = intel_sub_group_block_read2(row - n) + intel_sub_group_block_read2(row + 3);
  uint8 wide = intel_sub_group_block_read8(row + 2 * n);
  intel_sub_group_block_write2(out + get_sub_group_id() * 64, sum + wide.s07 + wide.s34);
}

// The sub-group's number is the same in all channels, even where the first is off.
// dg2: 1 block load 1 dword
kernel void subGroupNumber(ARGUMENTS) {
  if (LANE > 2) out[ME] = in[get_sub_group_id()] + get_sub_group_size();
}

// tgllp: 2 dp4a
// skl: 0 dp4a
kernel void byteDots(ARGUMENTS) {
  char4 a = as_char4(in[ME]), b = as_char4(in[64 + ME]);
  uchar4 c = as_uchar4(in[128 + ME]);
  char4 d = as_char4(in[192 + ME]);
  out[ME] = a.w * b.w + n + c.y * d.y + a.x * b.x + b.z * a.z + d.x * c.x + a.y * b.y + d.z * c.z + d.w * c.w;
}

// Bytes of mixed signs or places, and three of four, make no dot product.
// tgllp: 0 dp4a
kernel void nearlyByteDots(ARGUMENTS) {
  char4 a = as_char4(in[ME]), b = as_char4(in[64 + ME]);
  out[ME] = a.x * b.x + a.y * b.y + a.z * b.z + (uchar)a.w * b.w;
  out[64 + ME] = a.x * b.y + a.y * b.x + a.z * b.w + a.w * b.z;
}

// Factors at both ends of a word, and just past them.
kernel void multiplyAdds(ARGUMENTS) {
  uint x = in[ME], y = in[64 + ME];
  out[ME] = x * 65535 + y;
  out[64 + ME] = x * 65536 + y;
  out[128 + ME] = x * -32768 + y;
  out[192 + ME] = x * -32769 + y;
  out[256 + ME] = y - (x << 15);
  out[320 + ME] = x * 40000 - y;
  out[384 + ME] = y - x * 40001;
  out[448 + ME] = x * (short)y + n;
  out[512 + ME] = x * (y >> 16) + y;
  out[576 + ME] = x * (y % 65537) + (y % 65536u + 1) * x * (y % 1000);
  ulong turned = rotate(upsample(x, y), 15ul) ^ rotate(upsample(y, x), 17ul);
  out[640 + ME] = turned + (turned >> 32) * 3;
}

// bmg: 4 at +160
kernel void rows(ARGUMENTS) {
  uint sum = 0;
  int first = in[0] & 7;
#pragma unroll
  for (int i = 0; i < 4; i++) sum = sum * 3 + in[(first + i) * (n + 9) + LANE] + in[(first + i) * (n + 9) + LANE + 40];
  out[LANE + get_sub_group_id() * 32] = sum;
}

// dg2: 1 block load 16 dwords, BTI
// dg2: 1 block load 8 dwords, BTI
// tgllp: 1 block read 64 bytes
kernel void uniformRows(ARGUMENTS) {
  uint sum = ME;
#pragma unroll
  for (int i = 26; i >= 0; i--) sum = sum * 3 + in[n + i];
  out[ME] = sum;
}

// A block takes in no load from beyond a store, and no gap.
// dg2: 0 block load 8 dwords, BTI
kernel void brokenRows(ARGUMENTS) {
  global uint *row = in + n + get_sub_group_id() * 64;
  uint sum = row[0] + row[1] * 3 + row[2] * 5 + row[3] * 7;
  row[n] = sum;
  sum += row[4] + row[5] * 3 + row[6] * 5 + row[7] * 7 + row[9] * 9 + row[10] * 11 + row[11] * 13 + row[12] * 15;
  out[ME] = sum;
}

kernel void localRows(ARGUMENTS) {
  local uint tile[48] __attribute__((aligned(16)));
  tile[ME] = in[ME];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = ME;
#pragma unroll
  for (int i = 0; i < 8; i++) sum = sum * 3 + tile[4 * n + i] * tile[n + i];
  out[ME] = sum;
}

// dg2: 0 mov (16
kernel void copies(ARGUMENTS) { vstore4(vload4(ME, in), ME, out); }

// Products of two dwords, with a sum that is also a factor and lives round a loop.
kernel void wideMultiplyAdds(ARGUMENTS) {
  uint x = in[ME], y = in[64 + ME], uniform = in[n];
  for (int i = 0; i < n; i++) x = x * uniform + x, y = y * 0x9E3779B9u + x, x = y * x + uniform;
  out[ME] = x ^ y;
}

// dg2: 4 load 1 dword
// dg2: 1 store 1 dword
// dg2: 1 store 1 word
// tgllp: 4 scattered read 4 bytes
kernel void unalignedDwords(ARGUMENTS) {
  global uchar *bytes = (global uchar *)in + n;
  uchar8 mine = vload8(0, bytes + ME * 7);
  uchar4 shared = vload4(0, bytes + n * n + 1);
  ushort2 words = vload2(ME, (global ushort *)in + n);
  uchar4 sum = mine.lo + mine.hi * shared;
  global uchar *to = (global uchar *)out + n + ME * 7;
  vstore4(sum, 0, to);
  vstore2(convert_uchar2(words >> (ushort)4), 0, to + 4);
}

// bmg: 0 cmp
kernel void bitTests(ARGUMENTS) {
  uint x = in[ME], y = in[64 + ME];
  if (x & 0x80000010) out[ME] = y;
  if (!(x & y & 0x10003)) out[64 + ME] = x;
}

kernel void chainsOfTests(ARGUMENTS) {
  uint x = in[ME], y = in[64 + ME], found = 0;
  for (int i = 0; i < 40; i++) {
    bool isNear = in[i] < x / 8;
    found = isNear ? i : found;
    if (isNear || (y >> i & 6) == 0 || (n & i) != 0 && x > y) break;
    out[64 + ME] += i;
  }
  out[ME] = found;
}

#define MIX(x) x = (x ^ x >> 15) * 77, x = (x ^ x >> 13) + 5, x = (x ^ x << 7) - 9
#define SCRAMBLE(x) (MIX(x), MIX(x), MIX(x), x)

// Only the choice by an ID is worth a branch.
// bmg: 1 goto
kernel void costlyChoices(ARGUMENTS) {
  uint x = in[ME], y = in[64 + ME], z = in[128 + ME];
  uint first = SCRAMBLE(x), second = SCRAMBLE(y);
  out[ME] = select(first, z, (uint)(get_global_id(0) > 3)) + select(z, second, (uint)(z > 1000000000));
}

kernel void finiteNumbers(ARGUMENTS) {
  const uint edges[4] = {0x7F800000, 0xFF800000, 0x7FC00000, 0x7F7FFFFF};
  float x = as_float(ME < 4 ? edges[ME] : in[ME]);
  out[ME] = (fabs(x) < INFINITY) + 2 * !(fabs(x * 2) < INFINITY);
}

// tgllp: 0 not (
kernel void complements(ARGUMENTS) {
  uint x = in[ME], y = in[64 + ME], z = in[128 + ME];
  out[ME] = (x & ~y) + (z | ~x) + (~z & n) + (~n & y);
  if (~(y >> 16) & z) out[64 + ME] = ~(uint)(ushort)z | y;
}

// The four elements share their offsets.
// dg2: 1 0xF:uw
kernel void vectorShuffle(ARGUMENTS) {
  uint4 x = vload4(ME, in);
  vstore4(intel_sub_group_shuffle(x, in[300 + ME] & 7), ME, out);
}
