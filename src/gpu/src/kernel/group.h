// Scans across the threads of a group, all of which must take part.

#if SUBGROUP_SIZE > 1
#define TEAM_SIZE SUBGROUP_SIZE
// Leaves each team's total in its last slot, and the merged values of the thread's earlier teammates in `earlier`.
#define SCAN_TEAMS(Type, merged) \
    UNROLLED for (u32 gap = 1; gap < TEAM_SIZE; gap *= 2) { \
        const Type other = shuffle_up(own, gap); \
        if (THREAD % TEAM_SIZE >= gap) own = merged(other, own); \
    } \
    Type earlier = shuffle_up(own, 1); \
    if (THREAD % TEAM_SIZE == 0) earlier = nothing; \
    if (THREAD % TEAM_SIZE == TEAM_SIZE - 1) room[THREAD] = own; \
    BARRIER();
#else
#define TEAM_SIZE (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define SCAN_TEAMS(Type, merged) \
    room[THREAD] = own; \
    BARRIER(); \
    if (THREAD < GROUP_SIZE / TEAM_SIZE) { \
        LOCAL Type *team = room + THREAD * TEAM_SIZE; \
        for (int n = 1; n < TEAM_SIZE; n++) team[n] = merged(team[n - 1], team[n]); \
    } \
    BARRIER(); \
    const Type earlier = THREAD % TEAM_SIZE == 0 ? nothing : room[THREAD - 1];
#endif

// Defines a function that gives each thread the merged values of those before it, and `*total` those of all.
// `room` has GROUP_SIZE slots, and is free again on return.
#define DEFINE_GROUP_SCAN(name, Type, merged) \
    INLINE Type name(Type own, Type nothing, LOCAL Type *room, Type *total) { \
        SCAN_TEAMS(Type, merged) \
        Type all = nothing, before = nothing; \
        UNROLLED for (u32 team = 0; team < GROUP_SIZE / TEAM_SIZE; team++) { \
            if (team == THREAD / TEAM_SIZE) before = all; \
            all = merged(all, room[team * TEAM_SIZE + TEAM_SIZE - 1]); \
        } \
        BARRIER(); \
        *total = all; \
        return merged(before, earlier); \
    }

DEFINE_GROUP_SCAN(group_prefix_sum, u32, add_u32)
