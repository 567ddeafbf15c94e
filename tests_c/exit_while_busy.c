/* Exit is clean with live arrays, and with threads that are still computing. */
#include <pthread.h>

#include "faults/check.h"

static _Atomic int sums;

static void *work(void *input) {
    /* A driver that is shutting down may refuse, which is no fault. */
    for (double sum; af_sum_all(&sum, NULL, input) == AF_SUCCESS;) sums++;
    return NULL;
}

int main(void) {
    af_array input = counting(1000, 1000, 1);
    pthread_t threads[2];
    for (int n = 0; n < 2; n++) pthread_create(&threads[n], NULL, work, input);
    while (sums < 20) usleep(1000);
    return verdict();
}
