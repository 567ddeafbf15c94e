// Makes a panel's swaps in the columns beside it. Each row that a swap names has a thread, which follows it back.

#define STRIP (GROUP_SIZE / LEAF)

KERNEL exchange(TARGET, BLOCK(const s32, swaps), u32 first, u32 width, Divisor strips) {
    const u32 matrix = quotient(GROUP, strips), j = (GROUP - matrix * strips.value) * STRIP + THREAD / LEAF;
    const u32 step = LESSER(THREAD % PANEL, width - 1), is_other = THREAD % LEAF >= PANEL;
    const u32 row = is_other ? AT(swaps, step, 0) - 1 : first + step;
    bool moves = THREAD % PANEL < width && j < columns && j - first >= width && (!is_other || row >= first + width);
    u32 source = row;
    for (u32 k = width; k-- > 0;) {
        const u32 other = AT(swaps, k, 0) - 1;
        source = source == first + k ? other : source == other ? first + k : source;
        moves &= !(is_other && k < step && other == row);
    }
    const T moved = moves ? AT(a, source, j) : number(0, 0);
    GLOBAL_BARRIER();
    if (moves) AT(a, row, j) = moved;
}
