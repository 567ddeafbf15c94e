/* Each thread hands out lazy arrays of its own input, and then overwrites that. They keep their values, whichever
 * threads go on to store them, read them or take them apart. */
#include <pthread.h>
#include <time.h>

#include "faults/check.h"

enum { THREADS = 6, BOXES = 3, STORED_WAYS = 2 };

/* A square array with one value throughout. */
typedef struct {
    af_array array;
    double value;
} Level;

static Level boxes[BOXES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int side;
static time_t deadline;

static unsigned below(unsigned *seed, unsigned count) { return ((*seed = *seed * 1103515245u + 12345u) >> 16) % count; }

/* The same values, by another way. */
static af_array derived(af_array in, unsigned *seed) {
    af_array out = 0, a = 0, b = 0;
    switch (below(seed, 9)) {
    case 0: OK(af_abs(&out, in)); break;
    case 1: OK(af_transpose(&out, in, false)); break;
    case 2: OK(af_join(&a, 1, in, in)); OK(af_index(&out, a, 2, (af_seq[]){af_span, {side - 1, 0, -1}})); break;
    case 3: a = rows_of(in, 0, 0); OK(af_tile(&out, a, (unsigned)side, 1, 1, 1)); break;
    case 4: OK(af_max(&a, in, 0)); OK(af_minof(&out, a, in, true)); break;
    case 5: a = rows_of(in, 0, 2); b = rows_of(in, 3, side - 1); OK(af_join(&out, 0, b, a)); break;
    case 6: a = rows_of(in, 1, 1); OK(af_assign_seq(&out, in, 2, (af_seq[]){{0, 0, 1}, af_span}, a)); break;
    case 7: OK(af_index(&a, in, 2, (af_seq[]){{2, 0, -1}, af_span})); b = rows_of(in, 3, side - 1); OK(af_join(&out, 0, a, b)); break;
    default: OK(af_shift(&out, in, 1, 1, 0, 0));
    }
    OK(af_release_array(a));
    OK(af_release_array(b));
    return out;
}

/* The same values again, from a call that reads them. */
static af_array used(af_array in, unsigned *seed) {
    af_array out = 0, identity = 0;
    switch (below(seed, 6)) {
    case 0: OK(af_scan(&out, in, 1, AF_BINARY_MAX, true)); break;
    case 1: OK(af_sort(&out, in, 0, true)); break;
    case 2: out = copy_of(in); break;
    case 3:
        OK(af_identity(&identity, 2, (dim_t[]){side, side}, f32));
        OK(af_matmul(&out, in, identity, AF_MAT_NONE, AF_MAT_NONE));
        break;
    case 4: OK(af_eval(in)); /* fall through */
    default: out = derived(in, seed);
    }
    OK(af_release_array(identity));
    return out;
}

static void overwrite(af_array target, double value, unsigned *seed) {
    af_array source = filled(f32, side, side, value), part = 0, rows = 0;
    const unsigned way = below(seed, 4);
    if (way < STORED_WAYS) OK(af_eval(source));
    if (way % 2) {
        part = rows_of(source, 1, side - 1);
        OK(af_assign_seq(&target, target, 2, (af_seq[]){{1, side - 1, 1}, af_span}, part));
        rows = rows_of(source, 0, 0);
        OK(af_assign_seq(&target, target, 2, (af_seq[]){{0, 0, 1}, af_span}, rows));
    } else {
        OK(af_range(&rows, 1, (dim_t[]){side}, 0, s32));
        const af_index_t picks[] = {{{.arr = rows}, false, false}, {{.seq = af_span}, true, false}};
        OK(af_assign_gen(&target, target, 2, picks, source));
    }
    OK(af_release_array(source));
    OK(af_release_array(part));
    OK(af_release_array(rows));
}

/* Takes a box's array, or with one to `give`, exchanges them. */
static Level visit(const Level *give, unsigned *seed) {
    Level *box = &boxes[below(seed, BOXES)];
    pthread_mutex_lock(&lock);
    Level found = *box;
    if (give) *box = *give;
    else OK(af_retain_array(&found.array, box->array));
    pthread_mutex_unlock(&lock);
    return found;
}

static void *work(void *number) {
    unsigned seed = (unsigned)(size_t)number;
    Level own = {filled(f32, side, side, 0), 0};
    OK(af_eval(own.array));
    for (int round = 1; !failures && (round < 20 || time(NULL) < deadline); round++) {
        const Level gift = {derived(own.array, &seed), own.value};
        af_array kept = 0;
        OK(af_retain_array(&kept, gift.array));
        OK(af_release_array(visit(&gift, &seed).array));
        const Level other = visit(NULL, &seed);
        af_array result = used(other.array, &seed);
        if (below(&seed, 2)) OK(af_eval(kept));
        overwrite(own.array, own.value = round % 50, &seed);
        OK(af_eval(below(&seed, 2) ? kept : own.array));
        double total = 0;
        OK(af_sum_all(&total, NULL, result));
        expect_near("a sum", total, other.value * side * side, 0);
        OK(af_release_array(kept));
        OK(af_release_array(other.array));
        OK(af_release_array(result));
    }
    OK(af_release_array(own.array));
    return NULL;
}

int main(int argc, char **argv) {
    const int seconds = argc > 1 ? atoi(argv[1]) : 2;
    alarm(2 * (unsigned)seconds + 240);
    /* The planner watches only large arrays. */
    for (side = 12; side < 1000; side *= 16) {
        pthread_t threads[THREADS];
        deadline = time(NULL) + seconds;
        for (int n = 0; n < BOXES; n++) boxes[n] = (Level){filled(f32, side, side, 0), 0};
        for (size_t n = 0; n < THREADS; n++) pthread_create(&threads[n], NULL, work, (void *)n);
        for (size_t n = 0; n < THREADS; n++) pthread_join(threads[n], NULL);
        for (int n = 0; n < BOXES; n++) OK(af_release_array(boxes[n].array));
    }
    return verdict();
}
