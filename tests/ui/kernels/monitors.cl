kernel void plain(ulong iter, global float* res) {}
kernel void scaled(ulong iter, global float* res, float scale, global const float* weights) {}
kernel void narrow(uint iter, global float* res) {}
kernel void integers(ulong iter, global int* res) {}
kernel void too_short(ulong iter) {}
