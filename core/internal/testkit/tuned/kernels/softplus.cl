kernel void k(global const float *in, global float *out) {
  const float x = in[get_global_id(0)];
  out[get_global_id(0)] = x > 20 ? x : log(1 + exp(x));
}
