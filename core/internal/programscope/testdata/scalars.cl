constant char unused = 1;
constant long l[2] = {0x1122334455667788, -1};
constant short s[3] = {1, -2, 3};
constant float f[3] = {1.5f, INFINITY, 0x1p-149f};
constant float3 v[2] = {(float3)(1, 2, 3), (float3)(4, 5, 6)};
constant uchar3 u[3] = {(uchar3)(1, 2, 3), (uchar3)(4, 5, 6), (uchar3)(7, 8, 9)};
constant int aligned[2] __attribute__((aligned(64))) = {7, 8};
constant int zeros[5] = {0};
constant short16 wide[2] = {(short16)(1), (short16)(2)};

kernel void k(global long *out, int i) {
  out[0] = ((constant char *)l)[i] + l[i] + s[i] + f[i] + v[i].y + u[i].z + aligned[i] + zeros[i] + wide[i].s7;
}
