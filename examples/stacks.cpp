// Factorizes and inverts many small matrices at once, and multiplies the results back.
#include <af/ext.h>
#include <arrayfire.h>

#include <cstdio>

using namespace af;

int main() {
    const int side = 6, count = 10000;
    const array unit = identity(side, side, count), a = randu(side, side, count) + side * unit;
    bool isRight = true;
    const auto report = [&](const char *name, const array &difference) {
        const array errors = abs(difference);
        std::printf("%-8s worst error %.1e\n", name, max<float>(errors));
        isRight &= allTrue<bool>(errors < 1e-4);
    };

    report("inverse", matmul(a, ext::inverse(a)) - unit);

    array q, r, tau;
    ext::qr(q, r, tau, a);
    report("qr", matmul(q, r) - a);

    array u, s, vt;
    ext::svd(u, s, vt, a);
    report("svd", matmul(u, s * vt) - a);

    // The diagonal is so large that no rows change places.
    array lower, upper, pivot;
    ext::lu(lower, upper, pivot, a);
    report("lu", matmul(lower, upper) - a);

    array packed = a.copy(), b = randu(side, 1, count);
    ext::luInPlace(pivot, packed);
    report("solveLU", matmul(a, solveLU(packed, pivot, b)) - b);
    return !isRight;
}
