// How a reduction or a scan makes one value of two. The host declares `Value`, and chooses with
// FOCAL_COMBINE. No kernel needs an identity, and only those that see COMMUTES change the order of
// operands.
#pragma once

#define ADD 1
#define LEAST 2
#define FIRST_LEAST 3
#define ADD_IN_RUNS 4
#define USERS 5

#define COMMUTES (FOCAL_COMBINE == ADD || FOCAL_COMBINE == LEAST || FOCAL_COMBINE == FIRST_LEAST)

#if FOCAL_COMBINE == ADD_IN_RUNS
typedef union {
    ulong bits;
    Addend number;
} RunSum;

static ulong bits_of_sum(Addend number) {
    RunSum sum = {0};
    sum.number = number;
    return sum.bits;
}

static Addend sum_of_run(Value run) {
    RunSum sum = {run.sum_bits};
    return sum.number;
}
#endif

static Value combine(Value left, Value right) {
#if FOCAL_COMBINE == ADD
    return left + right;
#elif FOCAL_COMBINE == LEAST
    // Intel's CPU runtime miscompiles a loop over the built-in `min` of complemented integers.
    return right < left ? right : left;
#elif FOCAL_COMBINE == FIRST_LEAST
    bool is_earlier_tie = right.rank == left.rank && right.position < left.position;
    return right.rank < left.rank || is_earlier_tie ? right : left;
#elif FOCAL_COMBINE == ADD_IN_RUNS
    Value both;
    both.starts = left.starts + right.starts;
    ulong continued = bits_of_sum(sum_of_run(left) + sum_of_run(right));
    both.sum_bits = right.starts > 0 ? right.sum_bits : continued;
    return both;
#else
    return users_combine(left, right);
#endif
}
