/* Prices ten million European call options by the Black-Scholes formula, on the best device.
 *
 * Each call below only extends an expression. The whole formula then runs as one pass over the inputs. */
#include <arrayfire.h>

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { OPTIONS = 10000000, CHECKED = 1000 };
static const double RATE = 0.03, VOLATILITY = 0.25;

static void check(af_err status) {
    if (status == AF_SUCCESS) return;
    char *message;
    af_get_last_error(&message, NULL);
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

/* Handles wait here until the formula that made them is complete. */
static af_array temporaries[64];
static int temporary_count;

static af_array *temporary(void) { return &temporaries[temporary_count++]; }

static af_array finish(af_array formula) {
    af_array result;
    check(af_retain_array(&result, formula));
    while (temporary_count) check(af_release_array(temporaries[--temporary_count]));
    check(af_eval(result));
    return result;
}

static af_array number(double value) {
    af_array *out = temporary();
    check(af_constant(out, value, 1, (dim_t[]){1}, f32));
    return *out;
}

static af_array unary(af_err (*function)(af_array *, af_array), af_array in) {
    af_array *out = temporary();
    check(function(out, in));
    return *out;
}

static af_array binary(af_err (*function)(af_array *, af_array, af_array, bool), af_array lhs, af_array rhs) {
    af_array *out = temporary();
    check(function(out, lhs, rhs, true));
    return *out;
}

static af_array scaled(af_array in, double factor) { return binary(af_mul, in, number(factor)); }

static af_array uniform(double low, double high) {
    af_array *out = temporary();
    check(af_randu(out, 1, (dim_t[]){OPTIONS}, f32));
    return finish(binary(af_add, scaled(*out, high - low), number(low)));
}

static af_array normal_cdf(af_array x) { return scaled(unary(af_erfc, scaled(x, -sqrt(0.5))), 0.5); }

static af_array price(af_array spot, af_array strike, af_array years) {
    af_array spread = scaled(unary(af_sqrt, years), VOLATILITY);
    af_array drift = scaled(years, RATE + VOLATILITY * VOLATILITY / 2);
    af_array d1 = binary(af_div, binary(af_add, unary(af_log, binary(af_div, spot, strike)), drift), spread);
    af_array discounted = binary(af_mul, strike, unary(af_exp, scaled(years, -RATE)));
    af_array cost = binary(af_mul, discounted, normal_cdf(binary(af_sub, d1, spread)));
    return finish(binary(af_sub, binary(af_mul, spot, normal_cdf(d1)), cost));
}

static double price_one(double spot, double strike, double years) {
    double spread = VOLATILITY * sqrt(years), d1 = (log(spot / strike) + RATE * years) / spread + spread / 2;
    return (spot * erfc(-d1 / sqrt(2)) - strike * exp(-RATE * years) * erfc((spread - d1) / sqrt(2))) / 2;
}

static void read_first(float *values, af_array array) {
    af_array first;
    check(af_index(&first, array, 1, &(af_seq){0, CHECKED - 1, 1}));
    check(af_get_data_ptr(values, first));
    check(af_release_array(first));
}

static double milliseconds(void) {
    struct timespec now;
    check(af_sync(-1));
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(void) {
    check(af_info());
    af_array spot = uniform(50, 150), strike = uniform(50, 150), years = uniform(0.1, 3);

    /* The first run pays for compiling the kernel. */
    check(af_release_array(price(spot, strike, years)));
    double start = milliseconds();
    af_array prices = price(spot, strike, years);
    double elapsed = milliseconds() - start;

    af_array arrays[] = {spot, strike, years, prices};
    static float host[4][CHECKED];
    double sum, worst = 0;
    check(af_sum_all(&sum, NULL, prices));
    for (int i = 0; i < 4; i++) {
        read_first(host[i], arrays[i]);
        check(af_release_array(arrays[i]));
    }
    for (int i = 0; i < CHECKED; i++) {
        double error = fabs(host[3][i] - price_one(host[0][i], host[1][i], host[2][i]));
        if (isnan(error) || error > worst) worst = error;
    }

    printf("Priced %d options in %.2f ms; the mean price is %.4f.\n", OPTIONS, elapsed, sum / OPTIONS);
    printf("The first %d are within %.1e of the formula in double precision.\n", CHECKED, worst);
    return worst < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
