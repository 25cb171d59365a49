// The digits of a radix sort. Each pass orders the keys by one byte of their ranks.
#pragma once

#include "order.h"

#define DIGITS 256

static uint digit_of(Bits rank, uint pass) {
    return (uint)(rank >> 8 * pass) & (DIGITS - 1);
}
