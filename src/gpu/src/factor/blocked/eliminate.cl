// LU of a panel that starts at row `first`, by one group. In Crout's order each step writes only two columns.

// The rows that a thread asks for at once.
#define AHEAD (sizeof(T) > 4 ? 2 : 4)

typedef struct {
    REAL size;
    u32 row;
} Candidate;

INLINE Candidate better(Candidate a, Candidate b) {
    return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

DEFINE_GROUP_SCAN(best_in_group, Candidate, better)

KERNEL eliminate(TARGET, BLOCK(s32, swaps), u32 first) {
    SHARED T upper[PANEL][PANEL + 1], line[PANEL];
    SHARED Candidate room[GROUP_SIZE];
    const u32 matrix = GROUP, c = THREAD;
    T pivot = number(0, 0);
    for (u32 k = 0; k < columns; k++) {
        const Candidate none = {0, k};
        Candidate best = none;
        for (u32 top = k + THREAD; top < rows; top += AHEAD * GROUP_SIZE) {
            T x[AHEAD], last[AHEAD], lower[AHEAD][PANEL - 2];
            EACH(n, AHEAD) {
                const u32 i = LESSER(top + n * GROUP_SIZE, top + (rows - 1 - top) / GROUP_SIZE * GROUP_SIZE);
                x[n] = AT(a, i, k);
                last[n] = AT(a, i, GREATER(k, 1u) - 1);
                EACH(j, PANEL - 2) if (j + 1 < k) lower[n][j] = AT(a, i, j);
            }
            EACH(n, AHEAD) {
                const u32 i = top + n * GROUP_SIZE;
                EACH(j, PANEL - 2) if (j + 1 < k) x[n] = SUB(x[n], MUL(lower[n][j], upper[k][j]));
                if (k > 0 && i < rows) {
                    const T multiplier = size_of(pivot) != 0 ? DIV(last[n], pivot) : last[n];
                    AT(a, i, k - 1) = multiplier;
                    AT(a, i, k) = x[n] = SUB(x[n], MUL(multiplier, upper[k][k - 1]));
                }
                const Candidate own = {size_of(x[n]), i};
                if (i < rows) best = better(best, own);
            }
        }
        best_in_group(best, none, room, &best);
        GLOBAL_BARRIER();
        if (c < columns) {
            line[c] = AT(a, best.row, c);
            AT(a, best.row, c) = AT(a, k, c);
        }
        BARRIER();
        if (c < columns) {
            T value = line[c];
            for (u32 j = 0; c > k && j < k; j++) value = SUB(value, MUL(line[j], upper[c][j]));
            AT(a, k, c) = upper[c][k] = value;
        }
        if (c == 0) AT(swaps, k, 0) = first + best.row + 1;
        pivot = line[k];
        GLOBAL_BARRIER();
    }
    for (u32 i = columns + THREAD; i < rows && size_of(pivot) != 0; i += GROUP_SIZE) {
        AT(a, i, columns - 1) = DIV(AT(a, i, columns - 1), pivot);
    }
}
