int twice(int x) { return 2 * x; }
int unused(int x) { return x; }
