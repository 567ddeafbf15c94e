// One job on each matrix of a stack. `first` holds the matrices, `notes` their swaps, scales, failures or singular
// values, and `second` and `result` matrices of `height` by `width`.

#define LU 0
#define SOLVE 1
#define SWAP_ROWS 2
#define TRIANGULAR 3
#define QR 4
#define APPLY_Q 5
#define CHOLESKY 6
#define SVD 7

#define UPPER (flags & 1)
#define UNIT (flags & 2)
#define ADJOINT (flags & 4)
#define FACTORED (flags & 8)
#define INVERTS (flags & 16)

KERNEL small(GLOBAL T *first, GLOBAL NOTE *notes, GLOBAL T *second, GLOBAL T *result, u32 rows, u32 columns,
             u32 height, u32 width, u32 count, u32 flags) {
    const u32 team = LESSER(THREAD / SIDE, TEAMS - 1), steps = LESSER(rows, columns);
    const u64 n = (u64)GROUP * TEAMS + team;
    const u32 j = THREAD < TEAMS * SIDE && n < count ? THREAD % SIDE : SIDE;
#if JOB == SWAP_ROWS
    // Each thread follows one row back through the swaps.
    GLOBAL NOTE *numbers = (GLOBAL NOTE *)second + n * height;
    u32 source = j;
    for (u32 k = rows; j < height && k-- > 0;) {
        const u32 other = notes[n * rows + k] - 1;
        source = source == k ? other : source == other ? k : source;
    }
    const NOTE moved = j < height ? numbers[source] : 0;
    GLOBAL_BARRIER();
    if (j < height) numbers[j] = moved;
#else
    // Two matrices, and the scales of reflectors.
    SHARED T tiles[TEAMS][(2 * PITCH + 1) * SIDE];
    SHARED u32 all_swaps[TEAMS][SIDE];
    LOCAL T *a = tiles[team], *b = a + PITCH * SIDE, *taus = b + PITCH * SIDE, *x = COLUMN(b, j);
    LOCAL u32 *swaps = all_swaps[team];
    load(a, first, n, rows, columns, j);
#endif

#if JOB == LU
    lu(a, swaps, rows, columns, j);
    store(a, first, n, rows, columns, j);
    if (j < steps) notes[n * steps + j] = swaps[j] + 1;
#elif JOB == SOLVE
    if (FACTORED && j < steps) swaps[j] = notes[n * steps + j] - 1;
    load(b, second, n, height, INVERTS ? 0 : width, j);
    lu(a, swaps, rows, FACTORED ? 0 : columns, j);
    if (j < width) {
        if (INVERTS) set_unit_column(b, rows, j, 1);
        for (u32 k = 0; k < rows; k++) exchange(x, k, swaps[k]);
        substitute(a, rows, false, true, false, x);
        substitute(a, rows, true, false, false, x);
    }
    store(b, result, n, height, width, j);
#elif JOB == TRIANGULAR
    load(b, second, n, height, width, j);
    if (j < width) substitute(a, columns, UPPER, UNIT, ADJOINT, x);
    store(b, result, n, height, width, j);
#elif JOB == QR
    qr(a, taus, rows, columns, j);
    store(a, first, n, rows, columns, j);
    if (j < steps) notes[n * steps + j] = taus[j];
#elif JOB == APPLY_Q
    if (j < steps) taus[j] = notes[n * steps + j];
    load(b, second, n, height, width, j);
    if (j < width) apply_q(a, taus, rows, steps, ADJOINT, x);
    store(b, result, n, height, width, j);
#elif JOB == CHOLESKY
    const bool is_positive = cholesky(a, rows, j);
    if (j < rows) swaps[j] = is_positive;
    store(a, first, n, rows, columns, j);
    if (j == 0) {
        u32 k = 0;
        while (k < rows && swaps[k]) k++;
        notes[n] = k < rows ? k + 1 : 0;
    }
#elif JOB == SVD
    // v goes to `second`, and u to `result`, unless `width` is 0.
    SHARED u32 last_turn;
    const u32 v_rows = width ? columns : 0;
    if (j < columns) taus[j] = number(largest_of(COLUMN(a, j), 0, rows), 0);
    BARRIER();
    const REAL scale = j < columns ? largest_of(taus, 0, columns) : 0;
    for (u32 i = 0; scale > 0 && i < rows; i++) AT(a, i, j) = over(AT(a, i, j), scale);
    if (j < columns) set_unit_column(b, v_rows, j, 1);
    orthogonalize(a, b, rows, columns, v_rows, &last_turn, j);

    if (j < columns) taus[j] = inner(COLUMN(a, j), COLUMN(a, j), 0, rows);
    BARRIER();
    u32 rank = 0;
    for (u32 k = 0; j < columns && k < columns; k++) rank += k < j ? RE(taus[k]) >= RE(taus[j]) : RE(taus[k]) > RE(taus[j]);
    if (j < columns) notes[n * columns + rank] = sqrt(RE(taus[j])) * scale;
    for (u32 i = 0; j < columns && i < v_rows; i++) second[(n * columns + rank) * columns + i] = x[i];
    reorder(a, width ? rows : 0, columns, rank, j);

    // Reflectors complete the columns' directions, where dividing by their lengths would not.
    qr(a, taus, rows, v_rows, j);
    if (j < width) {
        set_unit_column(b, rows, j, j < columns ? sign_of(RE(AT(a, j, j))) : 1);
        apply_q(a, taus, rows, columns, false, x);
    }
    store(b, result, n, rows, width, j);
#endif
}
