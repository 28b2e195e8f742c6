// Each group of 16 reverses its part of a buffer, by way of shared memory.
#version 450

layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer Numbers { int numbers[]; };
shared int tile[16];

void main() {
    uint own = gl_LocalInvocationID.x;
    tile[own] = numbers[gl_GlobalInvocationID.x];
    barrier();
    numbers[gl_GlobalInvocationID.x] = tile[15 - own];
}
