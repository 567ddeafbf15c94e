// The factor of a block on the diagonal, which starts at row `first`. Its columns are scaled only at the end.

#define STRIP (GROUP_SIZE / LEAF)

KERNEL cholesky(TARGET, BLOCK(s32, failures), u32 first) {
    SHARED T lower[LEAF][LEAF + 1];
    const u32 matrix = GROUP, i = THREAD % LEAF, own = THREAD / LEAF, end = i < rows ? i + 1 : 0;
    for (u32 j = own; j < end; j += STRIP) lower[j][i] = AT(a, i, j);
    s32 failure = first > 0 && THREAD == 0 ? AT(failures, 0, 0) : 0;
    BARRIER();
    for (u32 k = 0; k < rows; k++) {
        const REAL pivot = RE(lower[k][k]);
        if (failure == 0 && !(pivot > 0)) failure = first + k + 1;
        const T multiplier = k < end ? over(lower[k][i], pivot) : number(0, 0);
        for (u32 j = k + 1 + own; j < end; j += STRIP) {
            lower[j][i] = SUB(lower[j][i], MUL(multiplier, conjugate(lower[k][j])));
        }
        BARRIER();
    }
    for (u32 j = own; j < end; j += STRIP) {
        const REAL root = sqrt(RE(lower[j][j]));
        AT(a, i, j) = i == j ? number(root, 0) : over(lower[j][i], root);
    }
    if (THREAD == 0) AT(failures, 0, 0) = failure;
}
