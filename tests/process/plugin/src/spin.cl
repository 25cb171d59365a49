// Takes as long as the host likes.
kernel void spin(ulong rounds, global volatile uint* x) {
    for (ulong round = 0; round < rounds; round++) {
        *x += 1;
    }
}
