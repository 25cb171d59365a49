/// Writes each element's own position. It takes any work size, and the host declares `Position`.
kernel void positions(global void* out) {
    ((global Position*)out)[get_global_id(0)] = get_global_id(0);
}
