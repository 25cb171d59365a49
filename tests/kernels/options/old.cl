This is not OpenCL C: kernel void (
