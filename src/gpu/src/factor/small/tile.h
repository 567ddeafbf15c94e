// A team of SIDE threads keeps its matrix in shared memory, and thread j works on column j. A thread with no matrix
// has j = SIDE, which is beyond every row and column. All threads of the group must call what has a barrier.

// An odd distance between columns keeps the threads on different banks.
#define PITCH (SIDE + 1)
#define AT(a, row, column) (a)[(row) + (column) * PITCH]
#define COLUMN(a, column) ((a) + (column) * PITCH)

INLINE T inner(LOCAL const T *x, LOCAL const T *y, u32 first, u32 end) {
    T sum = number(0, 0);
    for (u32 i = first; i < end; i++) sum = ADD(sum, MUL(conjugate(x[i]), y[i]));
    return sum;
}

INLINE REAL largest_of(LOCAL const T *x, u32 first, u32 end) {
    REAL largest = 0;
    for (u32 i = first; i < end; i++) largest = GREATER(largest, size_of(x[i]));
    return largest;
}

// To and from matrix number `n` of a stack. Here thread j takes row j, so that neighbours touch neighbouring elements.
INLINE void load(LOCAL T *a, GLOBAL const T *stack, u64 n, u32 rows, u32 columns, u32 j) {
    for (u32 k = 0; j < rows && k < columns; k++) AT(a, j, k) = stack[(n * columns + k) * rows + j];
    BARRIER();
}

INLINE void store(LOCAL const T *a, GLOBAL T *stack, u64 n, u32 rows, u32 columns, u32 j) {
    BARRIER();
    for (u32 k = 0; j < rows && k < columns; k++) stack[(n * columns + k) * rows + j] = AT(a, j, k);
}

INLINE void set_unit_column(LOCAL T *a, u32 rows, u32 j, REAL one) {
    for (u32 i = 0; i < rows; i++) AT(a, i, j) = number(i == j ? one : 0, 0);
}

INLINE void exchange(LOCAL T *x, u32 i, u32 k) {
    const T kept = x[i];
    x[i] = x[k];
    x[k] = kept;
}
