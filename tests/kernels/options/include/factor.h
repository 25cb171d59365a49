#define FACTOR 10
int broken(void) {
#ifdef BREAK
    return undeclared;
#endif
    return 0;
}
