// One pass of Stockham's transform over lines that lie `before` elements apart.
//
// A line is cut into `parts` interleaved columns of LENGTH values, and earlier passes have combined `done` values.
// A group loads COLUMNS neighbouring columns, transforms them in shared memory, and stores them where the next pass
// wants them. An inverse transform conjugates on the way in and out, by `sign`.
//
// RADICES     the radix of each stage, less one, in four bits
// ONLY        there is no other pass, so `parts` and `done` are 1
// TWIDDLES    it is not the first pass
// LOADS_ALONG, STORES_ALONG    a column's values follow each other in memory
// READS, WRITES                how a line is kept: one of the next three
// CHIRP_IN, CHIRP_OUT          the values are multiplied by factors; a line may be kept shorter than the transform

#define COMPLEXES 0
#define REALS 1
// The first half of a real line's spectrum.
#define HALVED 2

#define TILE (LENGTH * COLUMNS)
#define ROUNDS(count) (((count) + GROUP_SIZE - 1) / GROUP_SIZE)
// The thread's n-th of `count` jobs. Beyond them it repeats the last, so that loads need no branch.
#define JOB(n, count) ((n) < (count) / GROUP_SIZE ? THREAD + (n) * GROUP_SIZE : LESSER(THREAD + (n) * GROUP_SIZE, (count) - 1))
#define HAS_JOB(n, count) ((n) < (count) / GROUP_SIZE || THREAD + (n) * GROUP_SIZE < (count))
// Padded, so that neither a stride of 16 nor one of a column meets a single bank.
#define PITCH ((LENGTH + LENGTH / 16) | 1)
#define SLOT(column, n) ((column) * PITCH + (n) + (n) / 16)
#define RADIX(stage) ((RADICES >> 4 * (stage) & 15) + 1)
// Where the stages' twiddles begin in the table, after the butterflies' roots.
#define TWIDDLES_START (17 * 16)

// Combines `radix` transforms of `done` values each.
INLINE void stage(LOCAL C *tile, GLOBAL const C *RESTRICT table, int radix, int done) {
    const u32 gap = LENGTH / radix, count = gap * COLUMNS;
    C v[ROUNDS(TILE) + 16];
    EACH(round, (int)ROUNDS(count)) {
        const u32 job = JOB(round, count);
        EACH(n, radix) v[round * radix + n] = tile[SLOT(job / gap, job % gap + n * gap)];
    }
    BARRIER();
    EACH(round, (int)ROUNDS(count)) if (HAS_JOB(round, count)) {
        const u32 job = THREAD + round * GROUP_SIZE, place = job % gap, phase = place % done;
        C *own = v + round * radix;
        if (done > 1) EACH(n, radix - 1) own[n + 1] = times(own[n + 1], table[TWIDDLES_START + done - 1 + n * done + phase]);
        butterfly(own, radix, table);
        EACH(n, radix) tile[SLOT(job / gap, (place - phase) * radix + phase + n * done)] = own[n];
    }
    BARRIER();
}

typedef struct {
    // Its line's place along the dimensions before and after, and its own among the line's columns.
    u32 near, far, part;
} Column;

INLINE Column locate(u32 number, Divisor before, Divisor parts) {
    const u32 rest = ONLY && LOADS_ALONG ? number : quotient(number, before), far = ONLY ? rest : quotient(rest, parts);
    const Column column = {ONLY && LOADS_ALONG ? 0 : number - rest * before.value, far, ONLY ? 0 : rest - far * parts.value};
    return column;
}

INLINE u64 position(Column column, u32 n, u32 kept, Divisor before) {
    const u64 along = (u64)column.far * kept + n;
    return ONLY && LOADS_ALONG ? along : along * before.value + column.near;
}

#if READS == REALS
#define INPUT REAL
#else
#define INPUT C
#endif
#if WRITES == REALS
#define OUTPUT REAL
#else
#define OUTPUT C
#endif

// A line has `input_len` values, and keeps `output_len`. `table + span_start` has the pass's twiddles in two factors.
CROWDED_KERNEL(sizeof(C) == 8 ? 3 : 2) fft_pass(
    GLOBAL const INPUT *input, u64 input_offset, u32 input_len, GLOBAL const C *RESTRICT input_factors,
    GLOBAL OUTPUT *output, u64 output_offset, u32 output_len, GLOBAL const C *RESTRICT output_factors,
    GLOBAL const C *RESTRICT table, u32 span_start, u32 fine_bits,
    u32 columns, Divisor before, Divisor parts, Divisor done, REAL sign, REAL scale) {
    SHARED C tile[PITCH * COLUMNS];
    const u32 first = GROUP * COLUMNS;

    C loaded[ROUNDS(TILE)];
    EACH(round, ROUNDS(TILE)) {
        const u32 job = JOB(round, TILE), k = LOADS_ALONG ? job % LENGTH : job / COLUMNS;
        const u32 number = first + (LOADS_ALONG ? job / LENGTH : job % COLUMNS);
        const Column column = locate(LESSER(number, columns - 1), before, parts);
        const u32 wanted = ONLY ? k : column.part + k * parts.value, n = CHIRP_IN ? LESSER(wanted, input_len - 1) : wanted;
#if READS == REALS
        C value = MAKE(input[input_offset + position(column, n, input_len, before)], 0);
#elif READS == HALVED
        const u32 mirrored = LESSER(n, input_len - n);
        C value = input[input_offset + position(column, mirrored, input_len / 2 + 1, before)];
        value.y = n == 0 || 2 * n == input_len ? 0 : mirrored == n ? value.y : -value.y;
#else
        C value = input[input_offset + position(column, n, input_len, before)];
#endif
#if CHIRP_IN
        value = times(value, input_factors[n]);
        if (wanted != n) value = MAKE(0, 0);
#endif
        value.y *= sign;
#if TWIDDLES
        const u32 turn = k * (column.part - quotient(column.part, done) * done.value), fine = 1u << fine_bits;
        value = times(value, times(table[span_start + (turn & (fine - 1))], table[span_start + fine + (turn >> fine_bits)]));
#endif
        loaded[round] = value;
    }
    EACH(round, ROUNDS(TILE)) if (HAS_JOB(round, TILE)) {
        const u32 job = THREAD + round * GROUP_SIZE;
        tile[LOADS_ALONG ? SLOT(job / LENGTH, job % LENGTH) : SLOT(job % COLUMNS, job / COLUMNS)] = loaded[round];
    }
    // A sole pass may store where the group's other threads have just loaded.
    GLOBAL_BARRIER();

#define STAGE(n, done) if (RADIX(n) > 1) stage(tile, table, RADIX(n), done)
    STAGE(0, 1);
    STAGE(1, RADIX(0));
    STAGE(2, RADIX(0) * RADIX(1));
    STAGE(3, RADIX(0) * RADIX(1) * RADIX(2));
    STAGE(4, LENGTH / (RADIX(4) * RADIX(5) * RADIX(6)));
    STAGE(5, LENGTH / (RADIX(5) * RADIX(6)));
    STAGE(6, LENGTH / RADIX(6));

    EACH(round, ROUNDS(TILE)) {
        const u32 job = JOB(round, TILE), k = STORES_ALONG ? job % LENGTH : job / COLUMNS;
        const u32 own = STORES_ALONG ? job / LENGTH : job % COLUMNS;
        const Column column = locate(LESSER(first + own, columns - 1), before, parts);
        const u32 phase = TWIDDLES ? column.part - quotient(column.part, done) * done.value : 0;
        const u32 n = (column.part - phase) * LENGTH + phase + (TWIDDLES ? k * done.value : k);
        const u32 kept = WRITES == HALVED ? output_len / 2 + 1 : output_len;
        C value = tile[SLOT(own, k)];
        value = MAKE(value.x * scale, value.y * (sign * scale));
#if CHIRP_OUT
        value = times(value, output_factors[LESSER(n, kept - 1)]);
#endif
        if (HAS_JOB(round, TILE) && first + own < columns && (!(CHIRP_OUT || WRITES == HALVED) || n < kept)) {
#if WRITES == REALS
            output[output_offset + position(column, n, kept, before)] = value.x;
#else
            output[output_offset + position(column, n, kept, before)] = value;
#endif
        }
    }
}
