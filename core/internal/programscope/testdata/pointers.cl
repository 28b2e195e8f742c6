typedef struct Node { int value; global struct Node *next; } Node;

constant int table[4] = {1, 2, 3, 4};
constant int *constant ends[3] = {table, table + 3, 0};
global long unset[3];
global int counter = 5;
global int zero;
global int *global toZero = &zero;
global Node last = {2, 0};
global Node first = {1, &last};
constant int *global across = &table[2];
generic int *global anywhere = &counter;

kernel void k(global long *out, int i) {
  out[0] = *ends[i] + unset[i]++ + counter++ + *toZero++ + first.next->value++ + *across++ + *anywhere++;
}
