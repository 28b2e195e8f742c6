// Finds the first of a list of points that is near each query. All work-items walk the list together, and leave apart.
kernel void k(global const float4 *points, global const float4 *queries, global int *found, int count, float limit) {
  const float4 query = queries[get_global_id(0)];
  int i = 0;
  for (; i < count; i++) {
    const float4 offset = points[i] - query;
    if (dot(offset, offset) < limit) break;
  }
  found[get_global_id(0)] = i;
}
