// Finds the next digit of one search. Its progress is the digits so far, and the rank among the codes that have them.

DEFINE_GROUP_SCAN(sum_before, u64, add_u64)

KERNEL choose(GLOBAL K *output, GLOBAL u64 *progress, GLOBAL const Position *strip_counts, Coding coding, u32 shift,
              u32 strips, u32 searches, u64 known, u64 first_rank) {
    SHARED u64 room[GROUP_SIZE];
    progress += 2 * (u64)GROUP;
    const u64 found = known ? progress[0] : 0, rank = known ? progress[1] : first_rank + GROUP % searches;
    const u64 own = strip_counts[((u64)GROUP * (strips + 1) + strips) * GROUP_SIZE + THREAD];
    GLOBAL_BARRIER();
    u64 total;
    const u64 before = sum_before(own, 0, room, &total);
    if (before <= rank && rank < before + own) {
        const u64 code = found | (u64)THREAD << shift;
        progress[0] = code;
        progress[1] = rank - before;
        if (shift == 0) output[GROUP] = decoded((K)code, coding);
    }
}
