/// The acceleration of each of `n` bodies, whose `w` is their mass.
///
/// A work-group takes the bodies a tile at a time, through local memory. Extra work-items only help to load.
/// @requires len(bodies) >= n
/// @requires len(tile) >= local_size(0)
kernel void gravity(uint n, float softening, global const float4* restrict bodies,
                    global float4* restrict acceleration, local float4* tile) {
    size_t i = get_global_id(0);
    uint lane = get_local_id(0), width = get_local_size(0);
    float3 here = i < n ? bodies[i].xyz : (float3)(0.0f);
    float3 sum = 0.0f;
    for (uint first = 0; first < n; first += width) {
        tile[lane] = first + lane < n ? bodies[first + lane] : (float4)(0.0f);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < width; j++) {
            float3 apart = tile[j].xyz - here;
            float inverse = rsqrt(dot(apart, apart) + softening * softening);
            sum += apart * (tile[j].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n) acceleration[i] = (float4)(sum, 0.0f);
}
