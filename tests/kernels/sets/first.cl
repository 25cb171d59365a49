#ifndef STEP
#define STEP 1
#endif

kernel void move(global int* x) { *x += STEP; }
kernel void scaleBy(global int* x, int args) { *x *= args; }
kernel void copy_byte(global const void* from, global void* to, local void* scratch) {
    *(local uchar*)scratch = *(global const uchar*)from;
    *(global uchar*)to = *(local uchar*)scratch;
}
kernel void idle(void) {}
