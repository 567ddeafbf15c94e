// Philox4x32-10 (Salmon et al., 2011). Each thread computes one block, in the order that core's Draw describes.

#define ITEMS (16 / SIZE)
#define UNIFORM(F, item, scale) (1 - fma((F)(item), scale, scale / 2))

KERNEL philox(GLOBAL T *RESTRICT output, u64 length, u64 seed, u64 counter) {
    const u64 block = (u64)GROUP * GROUP_SIZE + THREAD;
    const u64 first = block / TILE * (TILE * ITEMS) + block % TILE;
    counter += first;

    u32 words[4] = {(u32)counter, (u32)(counter >> 32), 0, 0};
    u32 key_low = (u32)seed, key_high = (u32)(seed >> 32);
    UNROLLED for (int n = 0; n < 10; n++) {
        const u64 a = (u64)words[0] * 0xd2511f53u, b = (u64)words[2] * 0xcd9e8d57u;
        words[0] = (u32)(b >> 32) ^ words[1] ^ key_low;
        words[1] = (u32)b;
        words[2] = (u32)(a >> 32) ^ words[3] ^ key_high;
        words[3] = (u32)a;
        key_low += 0x9e3779b9u;
        key_high += 0xbb67ae85u;
    }

    UNROLLED for (int n = 0; n < ITEMS; n++) {
#if SIZE == 8
        const u64 item = (u64)words[2 * n] << 32 | words[2 * n + 1];
#else
        const u32 item = (words[n * SIZE / 4] >> (n * SIZE % 4 * 8)) & (~0u >> (32 - 8 * SIZE));
#endif
        if (first + n * TILE < length) output[first + n * TILE] = (T)(VALUE(item));
    }
}
