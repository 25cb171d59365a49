// The functions that the algorithms' benchmark gives to `filter` and `assign`.

bool is_odd(uint key) {
    return key & 1;
}

float axpy(float a, float x, float y) {
    return a * x + y;
}
