// What drivers are known to get wrong.

typedef struct __attribute__((packed)) { uchar tag; uint value; } Tight;
typedef struct { uint first; Tight pair[2]; } HoldsTight;
typedef struct __attribute__((packed)) { uint tag; uint4 lanes; uchar last; } Snug;
typedef struct { ulong wide; uint narrow; } Padded;

kernel void read_padded(Padded padded, global uint* out) { out[0] = padded.narrow; }
kernel void read_tight(Tight tight, global uint* out) { out[0] = tight.value; }
kernel void read_held(HoldsTight held, global uint* out) { out[0] = held.pair[1].value; }
kernel void read_snug(Snug snug, global uint* out) { out[0] = snug.lanes.y + snug.last; }
kernel void read_through_buffer(global const HoldsTight* held, global uint* out) {
    out[0] = held->pair[1].value;
}

/// Can be launched in pieces.
kernel void find_id(ulong wanted, global ulong* out) {
    if (get_global_id(0) == wanted) out[0] = wanted;
}

/// Has two tests, so that no driver turns them into a shorter loop.
kernel void find_either_id(ulong wanted, global ulong* out) {
    if (get_global_id(0) == 0) out[0] = 1;
    if (get_global_id(0) == wanted) out[0] = 2;
}

/// Can't be launched in pieces.
kernel void find_size(global ulong* out) {
    if (get_global_id(0) + 1 == get_global_size(0)) out[0] = get_global_size(0);
}

/// The last work-item along `dimension` tells where it stands.
kernel void describe_last(uint dimension, global ulong* out) {
    if (get_group_id(dimension) + 1 != get_num_groups(dimension)) return;
    if (get_local_id(dimension) + 1 != get_local_size(dimension)) return;
    out[0] = get_global_id(dimension);
    out[1] = get_global_size(dimension);
    out[2] = get_global_offset(dimension);
}

kernel void declare_local(global int* out) {
    local int tile[10][10];
    local int* row = tile[out[1]];
    row[get_local_id(0)] = out[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2] = tile[out[3]][out[4]];
}
