// Kernels without a bug, launched as those of bugs.cl. Each NEEDED can be skipped by its line, and a race must follow.
#define KERNEL(name) kernel void name(global int *o, global const int *in, int skip)
#define L ((int)get_local_id(0))
#define G ((int)get_global_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define NEEDED(statement) if (skip != __LINE__) statement

KERNEL(reduce) {
  local int s[64];
  s[L] = in[G];
  NEEDED(SYNC);
  for (int gap = 32; gap > 0; gap /= 2) {
    if (L < gap) s[L] += s[L + gap];
    NEEDED(SYNC);
  }
  o[G] = s[0];
}
KERNEL(scan) {
  local int s[64];
  s[L] = in[G];
  for (int gap = 1; gap < 64; gap *= 2) {
    NEEDED(SYNC);
    int x = L >= gap ? s[L - gap] : 0;
    NEEDED(SYNC);
    s[L] += x;
  }
  o[G] = s[L];
}
KERNEL(tiles) {
  local int a[8][8], b[8][8];
  int x = L % 8, y = L / 8, total = 0;
  for (int tile = 0; tile < 2; tile++) {
    a[y][x] = in[64 * tile + L];
    b[x][y] = in[127 - L];
    NEEDED(SYNC);
    for (int k = 0; k < 8; k++) total += a[y][k] * b[k][x];
    NEEDED(SYNC);
  }
  o[G] = total;
}
KERNEL(histogram) {
  local int bins[4];
  if (L < 4) bins[L] = 0;
  NEEDED(SYNC);
  atomic_inc(&bins[in[G] % 4]);
  NEEDED(SYNC);
  if (L < 4) atomic_add(&o[L], bins[L]);
}
KERNEL(inplace) {
  local int s[64];
  s[L] = o[G];
  NEEDED(SYNC);
  o[G ^ 63] = s[L] + 1;
}
KERNEL(throughglobal) {
  o[G] = in[G];
  NEEDED(barrier(CLK_GLOBAL_MEM_FENCE));
  int x = o[G ^ 1];
  NEEDED(barrier(CLK_GLOBAL_MEM_FENCE));
  o[G] = x;
}
KERNEL(agree) {
  local int n;
  n = in[5];
  o[0] = 7;
  if (G > 0) o[G] = n + o[0];
}
KERNEL(agreeinstep) {
  local int n;
  n = in[5];
  int x = sub_group_reduce_add(1);
  o[G] = n + x;
}
KERNEL(bytes) {
  ((global char *)o)[G] = G;
  ((global short *)o)[128 + G] = G;
}
KERNEL(lastgroup) {
  local int isLast;
  if (L == 0) {
    o[1 + get_group_id(0)] = in[G];
    NEEDED(mem_fence(CLK_GLOBAL_MEM_FENCE));
    isLast = atomic_inc(o) == 1;
  }
  NEEDED(SYNC);
  if (isLast && L < 2) o[4 + L] = o[1 + L];
}
KERNEL(lock) {
  global atomic_int *lock = (global atomic_int *)o;
  for (bool done = L % 32 != 0; !done;) {
    if (atomic_exchange(lock, 1) == 0) {
      o[1] += 1;
      atomic_store(lock, 0);
      done = true;
    }
  }
}
KERNEL(waitsforalaterone) {
  local atomic_int ready;
  local int news;
  if (L == 0) atomic_init(&ready, 0);
  NEEDED(SYNC);
  if (L == 63) {
    news = 5;
    atomic_store_explicit(&ready, 1, memory_order_release, memory_scope_work_group);
  }
  if (L == 0) {
    while (!atomic_load_explicit(&ready, memory_order_acquire, memory_scope_work_group)) {}
    o[G] = news;
  }
}
// The news goes through a local flag, a global counter and a local flag again.
KERNEL(relay) {
  local atomic_int written, told;
  if (L == 0) atomic_init(&written, 0), atomic_init(&told, 0);
  SYNC;
  if (L == 0) {
    o[1 + get_group_id(0)] = 5;
    atomic_store(&written, 1);
  } else if (L == 32) {
    while (!atomic_load(&written)) {}
    atomic_store(&told, 1 + atomic_fetch_add((global atomic_int *)o, 1));
  } else if (L == 48) {
    while (!atomic_load(&told)) {}
    if (atomic_load(&told) == 2) o[3] = o[1] + o[2];
  }
}
KERNEL(retry) {
  int seen = *o, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(o, expected, as_int(as_float(expected) + 1));
  } while (seen != expected);
}
KERNEL(copies) {
  local int s[64];
  event_t e = async_work_group_copy(s, in + G - L, 64, 0);
  wait_group_events(1, &e);
  s[63 - L] *= 2;
  NEEDED(SYNC);
  e = async_work_group_copy(o + G - L, s, 64, 0);
  wait_group_events(1, &e);
}
KERNEL(subgroups) {
  local int s[64];
  s[L] = in[G];
  NEEDED(sub_group_barrier(CLK_LOCAL_MEM_FENCE));
  o[G] = s[L ^ 1];
}
KERNEL(collectives) {
  int first;
  if (get_sub_group_local_id() == 0) first = in[G];
  int head;
  if (L == 0) head = in[G];
  o[G] = sub_group_broadcast(first, 0) + work_group_broadcast(head, 0) + work_group_scan_inclusive_add(L) + work_group_reduce_max(L);
}
KERNEL(blocks) {
  int base = G - get_sub_group_local_id();
  intel_sub_group_block_write((global uint *)o + base, intel_sub_group_block_read((const global uint *)in + base));
}
KERNEL(split) {
  local int s[64], t[64];
  s[L] = in[G];
  NEEDED(intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE));
  t[L] = 1;
  if (skip == 0) intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
  o[G] = s[63 - L] + t[L];
}
KERNEL(named) {
  local int s[64];
  local NamedBarrier_t *pair = named_barrier_init(32 / get_max_sub_group_size());
  if (L < 32) {
    s[L] = in[G];
    NEEDED(work_group_named_barrier(pair, CLK_LOCAL_MEM_FENCE));
    o[G] = s[31 - L];
  }
}
typedef struct { char tag; int value; short end; } padded;
padded same(padded p) { return p; }
KERNEL(padding) {
  padded p, q;
  p.tag = p.value = p.end = 1;
  q = same(p);
  if (G < 32) ((global padded *)o)[G] = q;
}
KERNEL(triples) {
  float3 v;
  v.x = v.y = v.z = in[G];
  struct { float3 v; } held;
  held.v = v;
  if (G < 32) ((global float3 *)o)[G] = normalize(held.v);
}
KERNEL(somelanes) {
  float4 v;
  v.xy = (float2)(in[G], 2);
  float4 r = sin(v) * exp(v) + pow(v, 2.0f) + convert_float4(convert_int4_sat(v));
  o[G] = r.x + r.y;
}
KERNEL(somebits) {
  uint packed;
  packed = (packed & 0xffff0000) | L;
  union { int whole; char parts[4]; } u;
  u.parts[0] = 1;
  o[G] = (packed & 0xffff) + (char)u.whole;
}
KERNEL(unchosen) {
  int x, y[4];
  if (L < 5) x = 1;
  int copy = x;
  y[0] = y[1];
  o[G] = select(2, copy, L < 5);
}
KERNEL(flattened) {
  int tile[4][4], *flat = &tile[0][0], *end = &tile[3][4];
  for (int *p = flat; p < end; p++) *p = 1;
  o[G] = flat[L % 16] + end[-1];
}
KERNEL(prints) {
  if (L < 2) printf("%d %s %v2f\n", G, "x", (float2)(1));
}
