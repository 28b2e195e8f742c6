__attribute__((noinline)) void vectors(float x, long n) {
  printf("%v3hlg|%v4hlf\n", (float3)(0, x, 2), (float4)(1, 2, 3, 4) * x);
  printf("%v2hd|%v4hhx|%v3hlu|%v2ld\n", (short2)(1, -2), (uchar4)(255, 2, 3, 4), (uint3)(1, 2, 3), (long2)(n, 7));
}

kernel void show(float x, long n) {
  int i = get_global_id(0);
  // clang promotes each of these floats to double in a different way.
  if (i & 1)
    printf("%c %3d odd? %-3s %.2f %g %g\n", 'a' + i, i, "yes", i * x, i > 0 ? 2.5f : x, (float)(i & 255));
  else
    printf("%c %3d odd? %-3s %.2f %g %g\n", 'a' + i, i, "no", i * x, 0.5f, (float)(uchar)i);
  if (i == 1) {
    printf("plain\n");
    printf("%ld %lx 100%%\n", n, n);
    vectors(x, n);
  }
}

kernel void flood(global int *sum) { atomic_add(sum, printf("%v16ld\n", (long16)0)); }
