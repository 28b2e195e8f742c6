// What selection_test.go puts before each file here. A kernel reads in, writes out, and runs in work-groups of 16 by 3 with n = 5.
// A line "// GPU: COUNT TEXT" says how many lines of the assembly for --simd 16 have that text.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define ARGUMENTS global uint *in, global uint *out, int n
#define ME (get_global_id(1) * 16 + get_global_id(0))
#define LANE get_sub_group_local_id()
