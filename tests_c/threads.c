/* Eight threads make mixed calls on shared arrays, on every device, for as many seconds as the argument says. */
#include <pthread.h>
#include <time.h>

#include "faults/check.h"

enum { THREADS = 8, SIDE = 40, LEN = SIDE * SIDE, TOTAL = LEN * (LEN - 1) / 2 };

static af_array shared, lazy, identity;
static int devices;
static time_t deadline;

static unsigned next(unsigned *seed) { return (*seed = *seed * 1103515245u + 12345u) >> 16; }

static void *work(void *number) {
    unsigned seed = (unsigned)(size_t)number;
    OK(af_set_device((int)seed % devices));
    af_event event;
    OK(af_create_event(&event));
    for (int round = 0; !failures && (round < 20 || time(NULL) < deadline); round++) {
        af_array input = 0, result = 0, other = 0;
        void *memory = NULL;
        double want = TOTAL, got = 0;
        OK(af_retain_array(&input, next(&seed) % 2 ? shared : lazy));
        switch (next(&seed) % 7) {
        case 0: OK(af_sort(&result, input, 1, false)); break;
        case 1: OK(af_matmul(&result, input, identity, AF_MAT_TRANS, AF_MAT_NONE)); break;
        case 2: OK(af_add(&result, input, lazy, false)); want *= 2; break;
        case 3: result = rows_of(input, 0, 0); want = SIDE * SIDE * (SIDE - 1) / 2; break;
        case 4:
            other = filled(f32, 1, 1, round % 100);
            OK(af_assign_seq(&result, input, 2, (af_seq[]){{0, 0, 1}, {0, 0, 1}}, other));
            want += round % 100;
            break;
        case 5:
            result = copy_of(input);
            OK(af_get_device_ptr(&memory, result));
            OK(af_unlock_array(result));
            OK(af_mark_event(event));
            OK(af_block_event(event));
            break;
        default:
            expect_int("a mistake", af_sort(&result, input, 9, true), AF_ERR_ARG);
            OK(af_device_gc());
            OK(af_flat(&result, input));
        }
        OK(af_sum_all(&got, NULL, result));
        expect_near("a sum", got, want, 0);
        OK(af_release_array(input));
        OK(af_release_array(result));
        OK(af_release_array(other));
    }
    OK(af_delete_event(event));
    return NULL;
}

int main(int argc, char **argv) {
    const int seconds = argc > 1 ? atoi(argv[1]) : 3;
    alarm((unsigned)seconds + 240);
    deadline = time(NULL) + seconds;
    OK(af_get_device_count(&devices));
    shared = counting(SIDE, SIDE, 1);
    OK(af_abs(&lazy, shared));
    OK(af_identity(&identity, 2, (dim_t[]){SIDE, SIDE}, f32));
    pthread_t threads[THREADS];
    for (size_t n = 0; n < THREADS; n++) pthread_create(&threads[n], NULL, work, (void *)n);
    for (size_t n = 0; n < THREADS; n++) pthread_join(threads[n], NULL);
    OK(af_release_array(shared));
    OK(af_release_array(lazy));
    OK(af_release_array(identity));
    for (int device = 0; device < devices; device++) {
        size_t live = 1;
        OK(af_set_device(device));
        OK(af_device_mem_info(NULL, NULL, NULL, &live));
        expect_int("live buffers", (long long)live, 0);
    }
    return verdict();
}
