
#define PRODUCT intel_sub_group_i8_i8_matrix_mad_k32

// Rows are loaded where the products take them. Of right, one row is computed, and one is needed again.
__attribute__((intel_reqd_sub_group_size(8)))
kernel void rowsInPlace(ARGUMENTS) {
  int8 left, right, sum = 0;
  for (int turn = 0; turn < n; turn++) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
      left[i] = intel_sub_group_block_read(in + turn * 8 + i * 40);
      right[i] = in[ME + turn + i * 50];
    }
    right.s3 *= 3;
    sum = PRODUCT(left, right, PRODUCT(right, right, sum)) + right.s5;
  }
  vstore8(as_uint8(sum), ME, out);
}

// Nothing is copied.
// dg2: 0 <1;1,0>:d
__attribute__((intel_reqd_sub_group_size(8)))
kernel void noCopies(ARGUMENTS) {
  int8 left, right;
#pragma unroll
  for (int i = 0; i < 8; i++) {
    left[i] = intel_sub_group_block_read(in + i * 40);
    right[i] = intel_sub_group_block_read(in + i * n * 4);
  }
  int8 sum = as_int8(intel_sub_group_block_read8(in + 800));
  intel_sub_group_block_write8(out, as_uint8(PRODUCT(right, left, PRODUCT(left, right, sum))));
}
