// SiLU, and then a rotary embedding of each pair by its position.
kernel void k(global const float2 *in, global float2 *out, float base, int pairs) {
  const float2 x = in[get_global_id(1) * pairs + get_global_id(0)], v = x / (1 + exp(-x));
  const float angle = get_global_id(1) * pow(base, -(float)get_global_id(0) / pairs);
  const float c = cos(angle), s = sin(angle);
  out[get_global_id(1) * pairs + get_global_id(0)] = (float2)(v.x * c - v.y * s, v.x * s + v.y * c);
}
