// The reflectors that lie below a diagonal, with their ones and zeros.

KERNEL reflectors(TARGET, BLOCK(const T, packed), Divisor bands) {
    const u32 line = quotient(GROUP, bands), matrix = line / columns, j = line % columns;
    const u32 i = (GROUP - line * bands.value) * GROUP_SIZE + THREAD;
    if (i < rows) AT(a, i, j) = i > j ? AT(packed, i, j) : number(i == j, 0);
}
