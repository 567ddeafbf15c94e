// The streams that core's Draw describes. A thread computes a block, and writes its items a row apart.

#define ITEMS (16 / ITEM_SIZE)
#define TILE_LENGTH (BLOCKS * ITEMS)

typedef struct {
    u32 words[4];
} Block;

// Philox4x32-10 (Salmon et al., 2011).
INLINE Block philox(u64 seed, u64 counter, u32 third, u32 fourth) {
    Block x = {{(u32)counter, (u32)(counter >> 32), third, fourth}};
    u32 key_low = (u32)seed, key_high = (u32)(seed >> 32);
    UNROLLED for (int n = 0; n < 10; n++) {
        const u64 a = (u64)x.words[0] * 0xd2511f53u, b = (u64)x.words[2] * 0xcd9e8d57u;
        x.words[0] = (u32)(b >> 32) ^ x.words[1] ^ key_low;
        x.words[1] = (u32)b;
        x.words[2] = (u32)(a >> 32) ^ x.words[3] ^ key_high;
        x.words[3] = (u32)a;
        key_low += 0x9e3779b9u;
        key_high += 0xbb67ae85u;
    }
    return x;
}

// Threefry2x32-16, from the same paper, for two counters.
INLINE Block threefry(u64 seed, u64 counter) {
    const u32 keys[3] = {(u32)seed, (u32)(seed >> 32), (u32)seed ^ (u32)(seed >> 32) ^ 0x1bd11bdau};
    const u32 rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};
    Block block;
    UNROLLED for (int w = 0; w < 4; w += 2) {
        u32 x = (u32)counter + keys[0], y = (u32)(counter >> 32) + keys[1];
        UNROLLED for (int n = 1; n <= 16; n++) {
            x += y;
            y = (y << rotations[(n - 1) % 8] | y >> (32 - rotations[(n - 1) % 8])) ^ x;
            if (n % 4 == 0) x += keys[n / 4 % 3], y += keys[(n / 4 + 1) % 3] + n / 4;
        }
        block.words[w] = x, block.words[w + 1] = y;
        counter += BLOCKS;
    }
    return block;
}

#if ITEM_SIZE == 8
#define ITEM(block, n) ((u64)block.words[2 * (n)] << 32 | block.words[2 * (n) + 1])
#define FRACTION(item) fma((f64)(item), 0x1p-64, 0x1p-65)
#define ANGLE(item) ((f64)(s64)(item) * 0x1.921fb54442d18p-62)
#define SIN sin
#define COS cos
typedef f64 Real;
#else
#define ITEM(block, n) (block.words[(n) * ITEM_SIZE / 4] >> ((n) * ITEM_SIZE % 4 * 8) & ~0u >> (32 - 8 * ITEM_SIZE))
#define UNIT (ITEM_SIZE == 2 ? 0x1p-16f : 0x1p-32f)
#define FRACTION(item) fma((f32)(item), UNIT, UNIT / 2)
#define ANGLE(item) ((f32)(s32)(item) * 0x1.921fb6p-30f)
#define SIN quick_sin
#define COS quick_cos
typedef f32 Real;
#endif

#define ALWAYS(n) true
#define IS_DRAWN(n) (first + (n) * BLOCKS < length)

INLINE void write_block(u64 length, u64 first, Block block, OUTLET) {
    T items[ITEMS];
    UNROLLED for (int n = 0; n < ITEMS; n += 2) {
#if NORMAL
        const Real radius = sqrt(-2 * log(FRACTION(ITEM(block, n)))), angle = ANGLE(ITEM(block, n + 1));
        items[n] = NARROW(radius * SIN(angle));
        items[n + 1] = NARROW(radius * COS(angle));
#else
        items[n] = (T)(UNIFORM(ITEM(block, n)));
        items[n + 1] = (T)(UNIFORM(ITEM(block, n + 1)));
#endif
    }
    // A program is not worth compiling twice.
    if (!MAPPED && IS_DRAWN(ITEMS - 1)) {
        EMIT(items, ITEMS, first, BLOCKS, ALWAYS);
    } else {
        EMIT(items, ITEMS, first, BLOCKS, IS_DRAWN);
    }
}

#ifdef BLOCK

// A group makes TILES tiles, which share the cost of the key schedule.
KERNEL draw(u64 length, u64 seed, u64 counter, OUTLET) {
    UNROLLED for (u32 n = 0; n < TILES * BLOCKS; n += GROUP_SIZE) {
        const u64 first = ((u64)GROUP * TILES + n / BLOCKS) * TILE_LENGTH + (n % BLOCKS + THREAD);
        write_block(length, first, BLOCK(seed, counter + first), OUTLET_ARGUMENTS);
    }
}

#else

// MTGP32-11213 (Saito and Matsumoto, 2013). PICK lies so early that a row's steps do not depend on each other.
#define STATE 351
#define PICK 88
// The low four bits of x times a matrix.
#define TIMES(x, a, b, c, d) (((x) & 1 ? a : 0) ^ ((x) & 2 ? b : 0) ^ ((x) & 4 ? c : 0) ^ ((x) & 8 ? d : 0))
// The ring holds a state, the tile after it, and a row that faster threads are already writing.
#define RING 2048
#define AT(n) ring[(n) % RING]

// A group makes a strand of TILES tiles.
KERNEL draw(u64 length, u64 seed, u64 counter, OUTLET) {
    SHARED u32 ring[RING];
    const u64 start = (u64)GROUP * (TILES * TILE_LENGTH);
    for (u32 n = THREAD; 4 * n < STATE; n += GROUP_SIZE) {
        const Block block = philox(seed, counter + start, n, 1);
        UNROLLED for (u32 w = 0; w < 4; w++) ring[4 * n + w] = block.words[w];
    }
    BARRIER();

    for (u32 tile = 0; tile < TILES && start + tile * TILE_LENGTH < length; tile++) {
        for (u32 row = 4 * tile; row < 4 * tile + 4; row++) {
            for (u32 n = row * BLOCKS + THREAD; n < (row + 1) * BLOCKS; n += GROUP_SIZE) {
                const u32 x = (AT(n) & 0xfff80000u) ^ AT(n + 1), y = x ^ x << 19 ^ AT(n + PICK) >> 5;
                AT(n + STATE) = y ^ TIMES(y, 0xaba4d62cu, 0xbb076f87u, 0x22000000u, 0x000095bau);
            }
            BARRIER();
        }
        for (u32 t = THREAD; t < BLOCKS; t += GROUP_SIZE) {
            Block block;
            UNROLLED for (u32 w = 0; w < 4; w++) {
                const u32 n = (4 * tile + w) * BLOCKS + t, x = AT(n + PICK - 1), y = x ^ x >> 16, z = y ^ y >> 8;
                block.words[w] = AT(n + STATE) ^ TIMES(z, 0x06100000u, 0x25d80000u, 0x282c0000u, 0x3302de00u);
            }
            write_block(length, start + tile * TILE_LENGTH + t, block, OUTLET_ARGUMENTS);
        }
    }
}

#endif
