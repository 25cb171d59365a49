#include "helper.h"

kernel void broken(global int* out) {
    out[0] = helper() + missing_in_body;
}
