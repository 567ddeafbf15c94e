// LU and Cholesky factors, and substitution.

INLINE void lu(LOCAL T *a, LOCAL u32 *swaps, u32 rows, u32 columns, u32 j) {
    LOCAL T *x = COLUMN(a, j);
    for (u32 k = 0; k < LESSER(rows, columns); k++) {
        if (j == k) {
            u32 best = k;
            REAL largest = 0;
            for (u32 i = k; i < rows; i++) {
                const REAL size = size_of(x[i]);
                if (size > largest) best = i, largest = size;
            }
            swaps[k] = best;
            exchange(x, k, best);
        }
        BARRIER();
        // Division is slow, so each thread does one.
        if (j > k && j < rows && size_of(AT(a, k, k)) != 0) AT(a, j, k) = DIV(AT(a, j, k), AT(a, k, k));
        BARRIER();
        if (j != k && j < columns) {
            exchange(x, k, swaps[k]);
            const T top = x[k];
            for (u32 i = k + 1; j > k && i < rows; i++) x[i] = SUB(x[i], MUL(AT(a, i, k), top));
        }
    }
    BARRIER();
}

// On one thread's column.
INLINE void substitute(LOCAL const T *a, u32 n, bool upper, bool unit, bool adjoint, LOCAL T *x) {
    const bool forward = upper == adjoint;
    for (u32 step = 0; step < n; step++) {
        const u32 i = forward ? step : n - 1 - step, first = forward ? 0 : i + 1;
        T rest = x[i];
        for (u32 k = first; k < first + step; k++) {
            rest = SUB(rest, MUL(adjoint ? conjugate(AT(a, k, i)) : AT(a, i, k), x[k]));
        }
        x[i] = unit ? rest : DIV(rest, adjoint ? conjugate(AT(a, i, i)) : AT(a, i, i));
    }
}

// Thread j takes row j of the lower factor, and returns whether minor j is positive.
INLINE bool cholesky(LOCAL T *a, u32 n, u32 j) {
    bool is_positive = true;
    for (u32 k = 0; k < n; k++) {
        T rest = number(0, 0);
        if (j >= k && j < n) {
            rest = AT(a, j, k);
            for (u32 i = 0; i < k; i++) rest = SUB(rest, MUL(conjugate(AT(a, k, i)), AT(a, j, i)));
        }
        if (j == k) is_positive = RE(rest) > 0, AT(a, k, k) = number(sqrt(RE(rest)), 0);
        BARRIER();
        if (j > k && j < n) AT(a, j, k) = over(rest, RE(AT(a, k, k)));
        BARRIER();
    }
    return is_positive;
}
