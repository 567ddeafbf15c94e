/* A caching memory manager sees every buffer come and go. */
#include <af/internal.h>

#include "faults/check.h"

enum { CAPACITY = 256 };

typedef struct {
    void *memory;
    size_t bytes;
    int holds[2]; /* the library's, and the user's */
} Block;

typedef struct {
    Block blocks[CAPACITY];
    int count, reuses, starts, stops, is_pressed;
    af_err refusal;
} Cache;

static Cache *cache_of(af_memory_manager manager) {
    void *payload = NULL;
    OK(af_memory_manager_get_payload(manager, &payload));
    return payload;
}

static Block *find(Cache *cache, void *memory) {
    for (int i = 0; i < cache->count; i++) {
        if (cache->blocks[i].memory == memory) return &cache->blocks[i];
    }
    printf("%p did not come from the manager\n", memory);
    _exit(1);
}

static int is_held(const Block *block) { return block->holds[0] || block->holds[1]; }

static int held(const Cache *cache) {
    int count = 0;
    for (int i = 0; i < cache->count; i++) count += is_held(&cache->blocks[i]);
    return count;
}

static af_err allocate(af_memory_manager manager, void **ptr, int user, unsigned ndims, dim_t *dims, unsigned size) {
    Cache *cache = cache_of(manager);
    if (cache->refusal || ndims != 1 || cache->count == CAPACITY) return cache->refusal ? cache->refusal : AF_ERR_NO_MEM;
    Block *block = cache->blocks, *end = block + cache->count;
    while (block < end && (is_held(block) || block->bytes != (size_t)dims[0] * size)) block++;
    if (block == end) {
        *block = (Block){.bytes = (size_t)dims[0] * size};
        OK(af_memory_manager_native_alloc(manager, &block->memory, block->bytes));
        cache->count++;
    } else {
        cache->reuses++;
    }
    block->holds[user != 0] = 1;
    *ptr = block->memory;
    return AF_SUCCESS;
}

static af_err hold(af_memory_manager manager, void *ptr, int user, int holds) {
    find(cache_of(manager), ptr)->holds[user != 0] = holds;
    return AF_SUCCESS;
}

static af_err unlock(af_memory_manager manager, void *ptr, int user) { return hold(manager, ptr, user, 0); }
static af_err user_lock(af_memory_manager manager, void *ptr) { return hold(manager, ptr, 1, 1); }
static af_err user_unlock(af_memory_manager manager, void *ptr) { return hold(manager, ptr, 1, 0); }
static af_err start(af_memory_manager manager) { return cache_of(manager)->starts++, AF_SUCCESS; }
static af_err stop(af_memory_manager manager) { return cache_of(manager)->stops++, AF_SUCCESS; }
static af_err pressure(af_memory_manager manager, float *out) { return *out = cache_of(manager)->is_pressed, AF_SUCCESS; }
static af_err exceeds(af_memory_manager manager, int *out, size_t bytes) { return *out = manager && bytes, AF_SUCCESS; }

static af_err allocated(af_memory_manager manager, size_t *size, void *ptr) {
    *size = find(cache_of(manager), ptr)->bytes;
    return AF_SUCCESS;
}

static af_err clean_up(af_memory_manager manager) {
    Cache *cache = cache_of(manager);
    for (int i = cache->count - 1; i >= 0; i--) {
        if (is_held(&cache->blocks[i])) continue;
        OK(af_memory_manager_native_free(manager, cache->blocks[i].memory));
        cache->blocks[i] = cache->blocks[--cache->count];
    }
    return AF_SUCCESS;
}

int main(void) {
    static Cache cache;
    af_memory_manager manager;
    OK(af_create_memory_manager(&manager));
    OK(af_memory_manager_set_payload(manager, &cache));
    OK(af_memory_manager_set_initialize_fn(manager, start));
    OK(af_memory_manager_set_shutdown_fn(manager, stop));
    OK(af_memory_manager_set_alloc_fn(manager, allocate));
    OK(af_memory_manager_set_allocated_fn(manager, allocated));
    OK(af_memory_manager_set_unlock_fn(manager, unlock));
    OK(af_memory_manager_set_user_lock_fn(manager, user_lock));
    OK(af_memory_manager_set_user_unlock_fn(manager, user_unlock));
    OK(af_memory_manager_set_signal_memory_cleanup_fn(manager, clean_up));
    OK(af_memory_manager_set_get_memory_pressure_fn(manager, pressure));
    OK(af_memory_manager_set_jit_tree_exceeds_memory_pressure_fn(manager, exceeds));
    OK(af_set_memory_manager(manager));

    af_array input = counting(37, 27, 1), result = 0, twice = 0;
    void *memory;
    size_t bytes;
    for (int round = 0; round < 3; round++) {
        double sum = 0;
        OK(af_fft2(&result, input, 1, 0, 0));
        OK(af_release_array(result));
        OK(af_sort(&result, input, 1, false));
        OK(af_sum_all(&sum, NULL, result));
        expect_near("a sum", sum, 999 * 998 / 2, 0);
        OK(af_get_allocated_bytes(&bytes, result));
        expect_int("its bytes", (long long)bytes, 999 * 4);
        OK(af_release_array(result));
        expect_int("buffers held", held(&cache), 1);
    }
    expect_int("buffers were reused", cache.reuses > 0, 1);

    cache.is_pressed = 1;
    OK(af_add(&twice, input, input, false));
    OK(af_add(&result, twice, input, false));
    expect_int("buffers held under pressure", held(&cache), 2);
    OK(af_release_array(twice));
    OK(af_release_array(result));

    cache.refusal = AF_ERR_NONFREE;
    expect_int("the callback's error", af_copy_array(&result, input), AF_ERR_NONFREE);
    cache.refusal = AF_SUCCESS;
    expect_int("the pool's counters", af_device_mem_info(&bytes, NULL, NULL, NULL), AF_ERR_NOT_SUPPORTED);

    OK(af_get_device_ptr(&memory, input));
    OK(af_release_array(input));
    expect_int("a locked buffer outlives its array", find(&cache, memory)->holds[1], 1);
    OK(af_free_device_v2(memory));
    OK(af_alloc_device_v2(&memory, 10));
    expect_int("allocated memory is the user's", find(&cache, memory)->holds[1], 1);
    OK(af_free_device_v2(memory));
    OK(af_device_gc());
    expect_int("buffers left", cache.count, 0);

    int devices;
    OK(af_unset_memory_manager());
    OK(af_release_memory_manager(manager));
    OK(af_get_device_count(&devices));
    expect_int("initializations", cache.starts, 1);
    expect_int("shutdowns", cache.stops, devices);
    OK(af_device_mem_info(&bytes, NULL, NULL, NULL));
    expect_int("bytes that the pool gave meanwhile", (long long)bytes, 0);
    return verdict();
}
