// Where a primitive's elements go: to memory, or with MAPPED to a program. OUTLET ends the kernel's parameters.
//
// EMIT takes an array of `count` elements, whose numbers are `first` and then `step` apart. EXISTS(n) says which count.

#if MAPPED
#define OUTLET PROGRAM_PARAMETERS
#define OUTLET_ARGUMENTS PROGRAM_ARGUMENTS
#define EMIT(elements, count, first, step, EXISTS) \
    do { \
        Results results[count]; \
        EACH(n, count) { \
            const Results evaluated = EVALUATE_KNOWING(elements[n], 0, EXISTS(n) ? (first) + n * (step) : 0, 0); \
            COPY_RESULTS(results[n], evaluated) \
        } \
        EACH(n, count) if (EXISTS(n)) STORE(results[n], 0, (first) + n * (step), 0); \
    } while (0)
#else
#define OUTLET GLOBAL T *RESTRICT output
#define OUTLET_ARGUMENTS output
#define EMIT(elements, count, first, step, EXISTS) \
    EACH(n, count) if (EXISTS(n)) (output + (first))[n * (step)] = elements[n]
#endif
