// The softmax of rows of 256, one to a sub-group, kept in registers between the passes.
#define EACH 16

__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const float *in, global float *out, float scale) {
  const int start = (get_group_id(0) * get_num_sub_groups() + get_sub_group_id()) * 16 * EACH + get_sub_group_local_id();
  float v[EACH], most = -INFINITY, sum = 0;
  for (int i = 0; i < EACH; i++) {
    v[i] = in[start + i * 16] * scale;
    most = fmax(most, v[i]);
  }
  most = sub_group_reduce_max(most);
  for (int i = 0; i < EACH; i++) {
    v[i] = exp(v[i] - most);
    sum += v[i];
  }
  const float inverse = 1 / sub_group_reduce_add(sum);
  for (int i = 0; i < EACH; i++) out[start + i * 16] = v[i] * inverse;
}
