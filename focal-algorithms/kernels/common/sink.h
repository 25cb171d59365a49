// Where a scan's results go. The host chooses with FOCAL_SINK.
#pragma once

#define INCLUSIVE 1
#define EXCLUSIVE 2
#define RUN_ENDS 3

#if FOCAL_SINK == RUN_ENDS
typedef struct {
    ulong len;
    global const Bits* keys;
    global Bits* run_keys;
    global Addend* run_sums;
    global ulong* run_count;
} Sink;

static void store(Sink sink, ulong index, Value run) {
    bool is_last = index + 1 == sink.len;
    if (is_last || sink.keys[index + 1] != sink.keys[index]) {
        sink.run_keys[run.starts - 1] = sink.keys[index];
        sink.run_sums[run.starts - 1] = sum_of_run(run);
    }
    if (is_last) *sink.run_count = run.starts;
}
#else
typedef global Value* Sink;

static void store(Sink sink, ulong index, Value value) {
    sink[index] = value;
}
#endif
