// Each kernel runs on a range of 10x6x4 in work-groups of 5x3x4, at offset (7, 8, 9), and checks
// built-ins against plain code. A failed check leaves its line in *failed.

#define CHECK(condition) if (!(condition)) *failed = __LINE__
#define KERNEL(name) kernel void name(global int *failed, global int *memory)
#define GROUP_SIZE 60

// SPIR-V has no dimensions beyond the third, and ocloc lacks some extensions.
#ifdef THROUGH_SPIRV
#define DIMENSIONS 3
#else
#define DIMENSIONS 5
#endif

// A different number for each work-item of a group.
int value(int item) { return item * 37 % 61 - 30; }

KERNEL(work_items) {
  int sizes[] = {10, 6, 4, 1, 1}, locals[] = {5, 3, 4, 1, 1}, offsets[] = {7, 8, 9, 0, 0};
  CHECK(get_work_dim() == 3);
  for (uint d = memory[0]; d < DIMENSIONS; d++) {
    CHECK(get_global_size(d) == sizes[d] && get_local_size(d) == locals[d] && get_enqueued_local_size(d) == locals[d]);
    CHECK(get_global_offset(d) == offsets[d] && get_num_groups(d) == sizes[d] / locals[d]);
    CHECK(get_local_id(d) < locals[d] && get_global_id(d) == get_group_id(d) * locals[d] + get_local_id(d) + offsets[d]);
  }
#ifndef THROUGH_SPIRV
  CHECK(get_global_id(3) == 0 && get_global_size(-1) == 1);
#endif
  CHECK(get_local_linear_id() == get_local_id(0) + 5 * get_local_id(1) + 15 * get_local_id(2));
  CHECK(get_global_linear_id() == get_global_id(0) - 7 + 10 * (get_global_id(1) - 8) + 60 * (get_global_id(2) - 9));
  uint width = get_max_sub_group_size(), first = get_sub_group_id() * width;
  CHECK(first + get_sub_group_local_id() == get_local_linear_id());
  CHECK(get_num_sub_groups() == (GROUP_SIZE + width - 1) / width && get_enqueued_num_sub_groups() == get_num_sub_groups());
  CHECK(get_sub_group_size() == (first + width > GROUP_SIZE ? GROUP_SIZE - first : width));
}

KERNEL(work_group_functions) {
  int me = get_local_linear_id(), x = value(me), before = 0, all = 0, least = INT_MAX;
  for (int i = 0; i < GROUP_SIZE; i++) {
    all += value(i);
    before += i < me ? value(i) : 0;
    least = i < me && value(i) < least ? value(i) : least;
  }
  CHECK(work_group_reduce_add(x) == all);
  CHECK(work_group_reduce_max((float)x) == 30);
  CHECK(work_group_reduce_max((uint)x) == -1);
  CHECK(work_group_scan_inclusive_add((long)x << 30) == (long)(before + x) << 30);
  CHECK(work_group_scan_exclusive_add((float)x) == before);
  CHECK(work_group_scan_exclusive_min(x) == least);
  CHECK(work_group_any(me == 59 ? 2 : 0) == 1);
  CHECK(work_group_all(me != 33) == 0);
  CHECK(work_group_all(me + 1) == 1);
  CHECK(work_group_broadcast(x, 4, 2, 1) == value(29));
}

KERNEL(sub_group_functions) {
  int me = get_local_linear_id(), lane = get_sub_group_local_id(), first = me - lane;
  int size = get_sub_group_size(), width = get_max_sub_group_size();
  int x = value(me), before = 0, all = 0, four = 0, most = CHAR_MIN;
  uint positive = 0;
  for (int i = 0; i < size; i++) {
    int y = value(first + i);
    all += y;
    before += i < lane ? y : 0;
    four += i / 4 == lane / 4 ? y : 0;
    most = i < lane && y > most ? y : most;
    positive |= (uint)(y > 0) << i;
  }
  CHECK(sub_group_reduce_add(x) == all);
  CHECK(sub_group_scan_inclusive_add((float)x) == before + x);
  CHECK(sub_group_scan_exclusive_max((char)x) == most);
  CHECK(sub_group_clustered_reduce_add(x, 4) == four);
  CHECK(sub_group_any(lane == 1) == 1);
  CHECK(sub_group_all(lane != 1) == 0);
  CHECK(sub_group_broadcast(((long)x << 32) + 5, 3) == ((long)value(first + 3) << 32) + 5);
  CHECK(sub_group_shuffle_xor((char)x, 1) == value(me ^ 1));
  CHECK(intel_sub_group_shuffle((float2)(0, x), size - 1 - lane).y == value(first + size - 1 - lane));
  int down = intel_sub_group_shuffle_down(x, x + 100, 3), up = intel_sub_group_shuffle_up(x + 100, x, 3);
  if (size == width) {
    CHECK(down == (lane + 3 < width ? value(me + 3) : value(me + 3 - width) + 100));
    CHECK(up == (lane >= 3 ? value(me - 3) : value(me - 3 + width) + 100));
  }
  uint4 ballot = sub_group_ballot(x > 0);
  CHECK(ballot.x == positive && ballot.y == 0 && sub_group_inverse_ballot(ballot) == (x > 0));
  CHECK(sub_group_ballot_exclusive_scan(ballot) == popcount(positive & ((1U << lane) - 1)));
  CHECK(get_sub_group_gt_mask().x == (1UL << size) - (2UL << lane));
  if (lane >= 2) {
    CHECK(sub_group_elect() == (lane == 2));
    CHECK(sub_group_broadcast_first(x) == value(first + 2));
    CHECK(sub_group_non_uniform_reduce_add(x) == all - value(first) - value(first + 1));
    CHECK(sub_group_non_uniform_all_equal(min(lane, 2)) == 1);
  }
}

KERNEL(atomics) {
  local int counts[8];
  local atomic_int c11;
  local atomic_float sum;
  local atomic_flag flag;
  int me = get_local_linear_id();
  if (me < 8)
    counts[me] = 0;
  if (me == 0) {
    atomic_init(&c11, 0);
    atomic_store(&sum, 0.5f);
    atomic_flag_clear(&flag);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&counts[0]);
  atom_sub(&counts[1], 2);
  atomic_min(&counts[2], value(me));
  atomic_max((local uint *)&counts[3], value(me));
  atomic_or(&counts[4], 1 << me % 8);
  if (atomic_cmpxchg(&counts[5], 0, 9) == 0)
    atomic_dec(&counts[6]);
  atomic_add(&counts[7], !atomic_flag_test_and_set(&flag));
  int seen = -1;
  CHECK(!atomic_compare_exchange_strong(&c11, &seen, 5) && seen >= 0);
  atomic_fetch_add_explicit(&c11, 3, memory_order_relaxed);
  CHECK(atom_add((global long *)memory, 1L << 31) % (1L << 31) == 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(all(vload8(0, counts) == (int8)(60, -120, -30, -1, 255, 9, -1, 1)));
  CHECK(atomic_load(&c11) == 180 && atomic_load_explicit(&sum, memory_order_acquire) == 0.5f);
}

KERNEL(copies) {
  local int3 from[70], to[70];
  int me = get_local_linear_id();
  global int3 *mine = (global int3 *)memory + 140 * (get_group_id(0) + 2 * get_group_id(1));
  for (int i = me; i < 70; i += GROUP_SIZE)
    from[i] = (int3)(i, 0, -i);
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t event = async_work_group_strided_copy(mine, from, 70, 2, 0);
  wait_group_events(1, &event);
  prefetch(mine, 70);
  CHECK(mine[2 * (69 - me)].z == me - 69 && mine[2 * me + 1].z == 0);
  event = async_work_group_copy(to, mine, 70, 0);
  wait_group_events(1, &event);
  CHECK(to[me + 10].x == (me % 2 ? 0 : me / 2 + 5));
}

KERNEL(vectors) {
  int zero = memory[0];
  short numbers[16] = {0};
  vstore3((short3)(1, 2, 3), 1 + zero, numbers);
  CHECK(all(vload4(zero, numbers + 3) == (short4)(1, 2, 3, 0)) && all(vload2(1 + zero, numbers) == (short2)(0, 1)));
  ushort4 room[4] = {0};
  half *halves = (half *)room;
  vstorea_half3_rtp((float3)(1, 1.0001f, -1.0001f), 1 + zero, halves);
  vstore_half_rtz(1e9f, 7 + zero, halves);
  CHECK(all(room[1] == (ushort4)(0x3c00, 0x3c01, 0xbc00, 0x7bff)));
  CHECK(vload_half(7 + zero, halves) == 65504 && vload_half3(1 + zero, halves).y == 1 && vloada_half3(1 + zero, halves).z == -1);
  float4 x = (float4)(1, 2, 3, 4) + zero;
  CHECK(all(shuffle(x, (uint2)(7, 1) + zero) == (float2)(4, 2)) && all(shuffle2(x, -x, (uint2)(5, 10) + zero) == (float2)(-2, 3)));
  CHECK(any((char4)(0, 1, -1, 2) + (char)zero) && !any((long2)(1 + zero)) && !all((int3)(-1, 1 + zero, -1)));
  CHECK(all(clamp(x, 2.0f, 3.0f) == (float4)(2, 2, 3, 3)) && all(mix(x, 3 * x, 0.5f) == 2 * x) && all(ldexp(x, 2) == 4 * x));
  CHECK(all(smoothstep(1.0f, 3.0f, x) == (float4)(0, 0.5f, 1, 1)) && all(max(convert_int4(x), 3) == (int4)(3, 3, 3, 4)));
  CHECK(maxmag(-x.y, x.x) == -2 && minmag(-x.y, x.y) == -2 && isnan(nan((uint)zero)) && mad24(zero - 3, 4, 5) == -7);
  int4 exponents;
  CHECK(all(frexp(x, &exponents) == (float4)(0.5f, 0.5f, 0.75f, 0.5f)) && all(exponents == (int4)(1, 2, 2, 3)));
}

bool near(float x, float y) { return fabs(x - y) <= 4 * FLT_EPSILON * fabs(y); }

KERNEL(geometry) {
  float4 x = (float4)(3, 4, 12, 84) + memory[0];
  CHECK(dot(x.xyz, x.zyx) == 88 && all(cross(x, x.yxzw) == (float4)(12, 12, -7, 0)));
  CHECK(near(length(x), 85) && near(length(x.xyz * 0x1p120f), 13 * 0x1p120f) && length(x.xy * 0x1p-149f) == 5 * 0x1p-149f);
  CHECK(near(distance(x.xy, -x.xy), 10) && near(fast_length(x.xy), 5) && length(-x.x) == 3);
  CHECK(near(normalize(x.xy).x, 0.6f) && near(normalize(x.xy * 0x1p125f).y, 0.8f) && near(normalize(x.xy * 0x1p-140f).y, 0.8f));
  CHECK(all(normalize(x * 0) == 0) && all(fast_normalize(x * 0) == 0) && all(isnan(normalize((float2)(NAN, x.x)))));
  CHECK(all(normalize((float3)(x.xy, -INFINITY)) == (float3)(0, 0, -1)));
  CHECK(fabs(native_sin(x.x) - 0.14112f) < 1e-4f && fabs(half_log(x.y) - 1.38629f) < 1e-4f && fabs(native_powr(x.x, x.y) - 81) < 1e-3f);
}

KERNEL(address_spaces) {
  local int shared;
  int own, me = get_local_linear_id() % 3;
  int *p = me == 0 ? (int *)memory : me == 1 ? (int *)&shared : (int *)&own;
  CHECK(to_global(p) == (me == 0 ? memory : 0) && (to_local(p) != 0) == (me == 1) && (to_private(p) != 0) == (me == 2));
  CHECK(me == 2 || get_fence(p) == (me == 0 ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE));
}

#ifndef THROUGH_SPIRV
KERNEL(extensions) {
  int zero = memory[0];
  CHECK(dot_4x8packed_us_int(0xff020304 + zero, 0xff010101) == -246 && dot_acc_sat((char4)(1 + zero), (char4)2, INT_MAX - 3) == INT_MAX);
  local atomic_float sum;
  atomic_store(&sum, 0.5f);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add(&sum, 1.0f);
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(atomic_load(&sum) == 60.5f);
}

// The same built-ins as SYCL and as Intel's compiler spell them.
#define SPIRV __attribute__((overloadable))
extern global const ulong3 __spirv_BuiltInGlobalInvocationId;
extern global const uint __spirv_BuiltInSubgroupId;
SPIRV size_t __spirv_BuiltInWorkgroupId(int), __spirv_LocalInvocationId_y(void);
SPIRV int __spirv_ocl_u_max(int, int), __spirv_ocl_s_abs(int), __spirv_GroupUMin(int, int, int), __spirv_GroupBroadcast(int, int, ulong3);
SPIRV int __spirv_AtomicCompareExchange(local int *, int, int, int, int, int), __spirv_AtomicIIncrement(local int *, int, int);
SPIRV char __spirv_ConvertFToU_Ruchar_sat_rtp(float);
SPIRV float2 __spirv_ocl_vload_halfn_Rfloat2(size_t, const half *, int);
SPIRV void __spirv_ocl_vstore_halfn_r(float2, size_t, half *, int), __spirv_ControlBarrier(int, int, int);
SPIRV char2 __spirv_IsNan(float2);
SPIRV bool __spirv_Any(char2);
ulong3 __builtin_spirv_BuiltInGlobalSize(void);
float __builtin_spirv_OpenCL_frexp_f32_p4i32(float, int *), __builtin_spirv_OpConvertUToF_RTZ_f32_i32(int);

KERNEL(spirv_spellings) {
  local int counter;
  int me = get_local_linear_id(), zero = memory[0], exponent;
  CHECK(__spirv_BuiltInGlobalInvocationId.z == get_global_id(2) && __spirv_BuiltInSubgroupId == get_sub_group_id());
  CHECK(__spirv_BuiltInWorkgroupId(1) == get_group_id(1) && __spirv_LocalInvocationId_y() == get_local_id(1));
  CHECK(__spirv_ocl_u_max(zero - 1, 5) == -1 && __spirv_ocl_s_abs(zero - 4) == 4);
  CHECK(__spirv_GroupUMin(2, 0, 30 - me) == 0);
  CHECK(__spirv_GroupBroadcast(2, me, (ulong3)(1, 1, 1)) == 21);
  if (me == 0)
    counter = 3;
  __spirv_ControlBarrier(2, 2, 0x110);
  if (__spirv_AtomicCompareExchange(&counter, 2, 0x110, 0, 10, 3) == 3)
    __spirv_AtomicIIncrement(&counter, 2, 0);
  __spirv_ControlBarrier(2, 2, 0x110);
  CHECK(counter == 11);
  CHECK(__spirv_ConvertFToU_Ruchar_sat_rtp(zero + 1.5f) == 2 && __spirv_ConvertFToU_Ruchar_sat_rtp(zero + 1e9f) == -1);
  uint room[2];
  __spirv_ocl_vstore_halfn_r((float2)(-2049, 2049), 1, (half *)room, 2);
  CHECK(all(__spirv_ocl_vload_halfn_Rfloat2(1, (half *)room, 2) == (float2)(-2048, 2050)));
  CHECK(__spirv_Any(__spirv_IsNan((float2)(zero, NAN))) && !__spirv_Any(__spirv_IsNan((float2)zero)));
  CHECK(__builtin_spirv_BuiltInGlobalSize().y == 6 && __builtin_spirv_OpConvertUToF_RTZ_f32_i32(zero - 1) == 0x1.fffffep31f);
  CHECK(__builtin_spirv_OpenCL_frexp_f32_p4i32(zero + 12, &exponent) == 0.75f && exponent == 4);
}
#endif
