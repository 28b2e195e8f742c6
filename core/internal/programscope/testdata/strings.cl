constant char greeting[] = "hello";
constant int between[2] = {1, 2};
constant uchar bytes[3] = {1, 2, 3};
constant char *constant words[2] = {"one", "three"};

kernel void k(global long *out, int i) { out[0] = greeting[i] + between[i] + bytes[i] + words[i][i]; }
