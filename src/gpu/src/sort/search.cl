// A binary search for each value. A thread takes ITEMS of them, so that its loads overlap.

KERNEL search(GLOBAL u32 *RESTRICT output, GLOBAL const K *RESTRICT keys, u64 keys_offset, u32 key_count,
              GLOBAL const K *RESTRICT values, u64 values_offset, u64 length, Coding coding) {
    const u64 own = (u64)GROUP * (ITEMS * GROUP_SIZE) + THREAD;
    keys += keys_offset;
    K sought[ITEMS];
    u32 first[ITEMS];
    EACH(n, ITEMS) {
        sought[n] = tied(encoded(values[values_offset + LESSER(own + n * GROUP_SIZE, length - 1)], coding), coding);
        first[n] = 0;
    }
#define COMES_BEFORE(at, n) (tied(encoded(keys[at], coding), coding) BEFORE sought[n])
    for (u32 left = key_count; left > 1; left -= left / 2) {
        EACH(n, ITEMS) first[n] += COMES_BEFORE(first[n] + left / 2, n) ? left / 2 : 0;
    }
    EACH(n, ITEMS) if (own + n * GROUP_SIZE < length) output[own + n * GROUP_SIZE] = first[n] + COMES_BEFORE(first[n], n);
}
