// Householder's QR, and one-sided Jacobi rotations (Hestenes, 1958).

#define EPSILON ((REAL)(sizeof(REAL) == 4 ? 1.1920929e-7f : 2.220446e-16f))
// Several times as many as it takes.
#define SWEEPS 40

// Multiplies x by 1 - tau v v^H, where v is a one in row k and what lies below the diagonal of column k.
INLINE void reflect(LOCAL const T *a, u32 rows, u32 k, T tau, LOCAL T *x) {
    const T along = MUL(tau, ADD(x[k], inner(COLUMN(a, k), x, k + 1, rows)));
    x[k] = SUB(x[k], along);
    for (u32 i = k + 1; i < rows; i++) x[i] = SUB(x[i], MUL(AT(a, i, k), along));
}

// Replaces column k with its length and the reflector that zeroes its tail, and returns tau.
INLINE T make_reflector(LOCAL T *x, u32 rows, u32 k) {
    const T head = x[k];
    const REAL tail = largest_of(x, k + 1, rows), scale = GREATER(tail, size_of(head));
    if (tail == 0 && IM(head) == 0) return number(0, 0);
    REAL squares = 0;
    for (u32 i = k; i < rows; i++) squares += abs_squared(over(x[i], scale));
    const REAL beta = -sign_of(RE(head)) * sqrt(squares) * scale;
    const T gap = SUB(head, number(beta, 0));
    for (u32 i = k + 1; i < rows; i++) x[i] = DIV(x[i], gap);
    x[k] = number(beta, 0);
    return over(gap, -beta);
}

INLINE void qr(LOCAL T *a, LOCAL T *taus, u32 rows, u32 columns, u32 j) {
    for (u32 k = 0; k < LESSER(rows, columns); k++) {
        if (j == k) taus[k] = make_reflector(COLUMN(a, k), rows, k);
        BARRIER();
        if (j > k && j < columns) reflect(a, rows, k, conjugate(taus[k]), COLUMN(a, j));
    }
    BARRIER();
}

// On one thread's column.
INLINE void apply_q(LOCAL const T *a, LOCAL const T *taus, u32 rows, u32 count, bool adjoint, LOCAL T *x) {
    for (u32 step = 0; step < count; step++) {
        const u32 k = adjoint ? step : count - 1 - step;
        reflect(a, rows, k, adjoint ? conjugate(taus[k]) : taus[k], x);
    }
}

INLINE void turn(LOCAL T *x, LOCAL T *y, u32 rows, REAL cosine, T sine) {
    for (u32 i = 0; i < rows; i++) {
        const T left = x[i], right = y[i];
        x[i] = SUB(times(left, cosine), MUL(conjugate(sine), right));
        y[i] = ADD(times(right, cosine), MUL(sine, left));
    }
}

// Makes two columns of a orthogonal, and returns whether they needed it.
INLINE bool rotate_pair(LOCAL T *a, LOCAL T *v, u32 rows, u32 v_rows, u32 p, u32 q) {
    LOCAL T *x = COLUMN(a, p), *y = COLUMN(a, q);
    const T xy = inner(x, y, 0, rows);
    const REAL xx = RE(inner(x, x, 0, rows)), yy = RE(inner(y, y, 0, rows)), size = ABS(xy), gap = (yy - xx) / 2;
    if (!(size > 2 * EPSILON * sqrt(xx) * sqrt(yy) && sqrt(LESSER(xx, yy)) > EPSILON * EPSILON)) return false;
    const T tangent = over(xy, gap + sign_of(gap) * hypot(gap, size));
    const REAL cosine = 1 / sqrt(1 + abs_squared(tangent));
    turn(x, y, rows, cosine, times(tangent, cosine));
    turn(COLUMN(v, p), COLUMN(v, q), v_rows, cosine, times(tangent, cosine));
    return true;
}

// The pairs of a round share no column, as in a tournament. The group stops after a whole sweep with no rotation.
INLINE void orthogonalize(LOCAL T *a, LOCAL T *v, u32 rows, u32 columns, u32 v_rows, LOCAL u32 *last_turn, u32 j) {
    const u32 rounds = (columns - 1) | 1;
    if (THREAD == 0) *last_turn = 0;
    BARRIER();
    u32 round = 0, end = rounds;
    do {
        const u32 p = (round + j) % rounds, q = j == 0 ? rounds : (round + rounds - j) % rounds;
        round++;
        if (2 * j < rounds && q < columns && rotate_pair(a, v, rows, v_rows, p, q)) *last_turn = round;
        BARRIER();
        end = LESSER(*last_turn + rounds, SWEEPS * rounds);
        BARRIER();
    } while (round < end);
}

// Moves column j to the place `rank`.
INLINE void reorder(LOCAL T *a, u32 rows, u32 columns, u32 rank, u32 j) {
    for (u32 i = 0; i < rows; i++) {
        const T value = j < columns ? AT(a, i, j) : number(0, 0);
        BARRIER();
        if (j < columns) AT(a, i, rank) = value;
    }
    BARRIER();
}
