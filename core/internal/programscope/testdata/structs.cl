typedef struct { char tag; long id; short small; } Inner;
typedef struct { char c; float3 v; Inner inner[2]; char tail; } Outer;
typedef union { char c; int i; } Either;

constant Outer outer[2] = {{1, (float3)(2, 3, 4), {{5, 6, 7}, {8, 9, 10}}, 11}, {12}};
constant Either either[2] = {{.c = 1}, {.i = 0x01020304}};
constant int sparse[100] = {1, 2, 3};
constant short grid[2][3] = {{1, 2, 3}, {4, 5, 6}};

kernel void k(global long *out, int i) {
  out[0] = outer[i].inner[i].id + either[i].i + sparse[i] + grid[i][i];
}
