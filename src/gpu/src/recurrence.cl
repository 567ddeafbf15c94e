// The feedback of a recursive filter, in place. T is the type. TAPS is the number of taps if they fit registers, else 0.

#define WITHOUT(value, tap, past) TYPED(sub, T)(value, TYPED(mul, T)(tap, past))
// The values that a thread asks for at once, so that it waits for memory less often.
#define AHEAD 8

KERNEL recurrence(GLOBAL T *values, GLOBAL const T *RESTRICT taps, s64 len, s64 count, s64 order, T zero) {
#if TAPS > 0
    // A thread takes a column.
    const s64 column = (s64)GROUP * GROUP_SIZE + THREAD;
    if (column >= count) return;
    values += column * len;
    T own[TAPS], past[TAPS];
    EACH(k, TAPS) {
        own[k] = taps[column * TAPS + k];
        past[k] = zero;
    }
    for (s64 start = 0; start < len; start += AHEAD) {
        T next[AHEAD];
        EACH(n, AHEAD) next[n] = values[LESSER(start + n, len - 1)];
        EACH(n, AHEAD) {
            EACH(k, TAPS) next[n] = WITHOUT(next[n], own[k], past[k]);
            EACH(k, TAPS - 1) past[k] = past[k + 1];
            past[TAPS - 1] = next[n];
        }
        EACH(n, AHEAD) if (start + n < len) values[start + n] = next[n];
    }
#else
    // A group takes a column, and subtracts each finished value's share from those after it.
    const s64 first = GROUP * len, newest = GROUP * order + order - 1;
    for (s64 n = 0; n < len - 1; n++) {
        const s64 reach = LESSER(order, len - 1 - n), at = first + n;
        for (s64 k = THREAD; k < reach; k += GROUP_SIZE) {
            values[at + 1 + k] = WITHOUT(values[at + 1 + k], taps[newest - k], values[at]);
        }
        GLOBAL_BARRIER();
    }
#endif
}
