/* A million mixed calls, failing ones included, leave the heap as large as it was. */
#include <malloc.h>

#include "faults/check.h"

enum { CALLS = 1000000, CALLS_IN_ROUND = 25 };

static size_t heap(void) {
    OK(af_sync(-1));
#if __GLIBC_PREREQ(2, 33)
    return mallinfo2().uordblks;
#else
    return (size_t)mallinfo().uordblks;
#endif
}

static void one_round(af_array input, int round) {
    af_array made[7] = {0}, refused = 0;
    af_random_engine engine;
    af_event event;
    char *message;
    made[0] = filled(f32, 8, 8, round);
    OK(af_mul(&made[1], input, made[0], false));
    OK(af_sum(&made[2], made[1], 0));
    made[3] = rows_of(input, round % 8, 7);
    OK(af_retain_array(&made[4], input));
    OK(af_assign_seq(&made[5], made[4], 2, (af_seq[]){{0, 0, 1}, af_span}, made[2]));
    OK(af_create_random_engine(&engine, AF_RANDOM_ENGINE_PHILOX, (unsigned)round));
    OK(af_random_uniform(&made[6], 1, (dim_t[]){1 + round % 200}, f32, engine));
    OK(af_release_random_engine(engine));
    OK(af_create_event(&event));
    OK(af_delete_event(event));
    expect_int("a product that does not fit", af_matmul(&refused, made[2], made[2], 0, 0), AF_ERR_SIZE);
    expect_int("a missing file", af_load_image(&refused, "missing.png", true), AF_ERR_RUNTIME);
    expect_int("too much memory", af_randu(&refused, 3, (dim_t[]){99999, 99999, 99999}, f32), AF_ERR_NO_MEM);
    af_get_last_error(&message, NULL);
    OK(af_free_host(message));
    for (int n = 0; n < 7; n++) OK(af_release_array(made[n]));
    expect_int("a released handle", af_abs(&refused, made[0]), AF_ERR_INVALID_ARRAY);
    OK(af_sync(-1));
}

int main(void) {
    alarm(500);
    af_array input = counting(8, 8, 1);
    for (int round = 0; round < 1000; round++) one_round(input, round);
    const size_t before = heap();
    for (int round = 0; round < CALLS / CALLS_IN_ROUND && !failures; round++) one_round(input, round);
    /* One allocation lost in each round would be ten times this. */
    expect_near("the heap's bytes", (double)heap(), (double)before, 128 << 10);
    return verdict();
}
