// A three-tap filter. Clang turns it into LLVM IR, here in the
// page: it unrolls the loop and folds the table into the code.
// Point at a line to see the instructions that it became.

constant float weights[3] = {0.25f, 0.5f, 0.25f};

kernel void blur(global const float *in, global float *out,
                 int width) {
  int x = get_global_id(0);
  float sum = 0;
  for (int tap = 0; tap < 3; tap++) {
    int at = clamp(x + tap - 1, 0, width - 1);
    sum += weights[tap] * in[at];
  }
  out[x] = sum;
}
