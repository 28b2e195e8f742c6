// A sum in two steps: each thread adds up its own channels,
// and then one of its work-items adds that to the total.

kernel void sum(global const int *values, global int *total) {
  int value = values[get_global_id(0)];
  int partial = sub_group_reduce_add(value);
  if (get_sub_group_local_id() == 0)
    atomic_add(total, partial);
}
