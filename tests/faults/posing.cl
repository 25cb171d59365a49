#ifndef INDEX
#define INDEX size_t
#endif

kernel void take_indices(global INDEX* indices) {}

kernel void declare_and_take(local uchar* taken) {
    local float4 sums[4];
    local int count;
}
