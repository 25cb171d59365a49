kernel void scale(global real* x, real by) { x[get_global_id(0)] *= by; }
