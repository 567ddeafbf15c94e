// For products that fill no tile: a team of 2^`team_bits` threads sums each element. Teammates are neighbours if the
// terms are `along` memory. With GATHERS, the terms are the pieces of a split product, which `a` holds.

KERNEL dots(PRODUCT, INDEX count, INDEX near_count, u32 team_bits, u32 along) {
    SHARED SUM room[GROUP_SIZE];
    const u32 team = 1u << team_bits, teams = GROUP_SIZE >> team_bits, apart = along ? 1 : teams;
    const u32 member = along ? THREAD & (team - 1) : THREAD / teams;
    const INDEX element = (INDEX)GROUP * teams + (along ? THREAD >> team_bits : THREAD & (teams - 1));
    const INDEX line = element / (INDEX)rows, batch = line / (INDEX)columns, far = batch / near_count;
    const s64 i = element - line * (INDEX)rows, j = line - batch * (INDEX)columns, near = batch - far * near_count;
    terms = element < count ? OWN_TERMS(far) : 0;

    SUM sum = ZERO;
#if GATHERS
    UNROLLED_BY(8) for (s64 n = member; n < terms; n += team) sum = TYPED(add, SUM)(sum, a[element + n * count]);
#else
    a += a_offset + near * a_near + far * a_far + (A_PLAIN ? i : i * a_leading);
    b += b_offset + near * b_near + far * b_far + (B_PLAIN ? j * b_leading : j);
    UNROLLED_BY(8) for (s64 n = member; n < terms; n += team) {
        const SUM x = WIDEN(a[A_PLAIN ? n * a_leading : n]), y = WIDEN(b[B_PLAIN ? n : n * b_leading]);
        sum = multiply_add(A_ADJOINT ? CONJUGATE(x) : x, B_ADJOINT ? CONJUGATE(y) : y, sum);
    }
#endif
    for (u32 gap = team / 2; gap > 0; gap /= 2) {
        if (member >= gap && member < 2 * gap) room[THREAD] = sum;
        BARRIER();
        if (member < gap) sum = TYPED(add, SUM)(sum, room[THREAD + gap * apart]);
    }
    if (member > 0 || element >= count) return;
    finish(c + c_offset + near * c_near + far * c_far + i + j * c_leading, sum, alpha, beta);
}
