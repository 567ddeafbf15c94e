// Finds the direction in which a cloud of points is longest, as the leading eigenvector of its covariance.
#include <af/ext.h>
#include <arrayfire.h>

using namespace af;

int main() {
    const int count = 50000;
    const float truth[] = {2.f / 7, 3.f / 7, 6.f / 7};
    const array planted(3, truth);
    const array points = 5 * matmul(planted, randn(1, count)) + randn(3, count) + 10;

    const array centred = points - mean(points, 1);
    array variances, axes;
    ext::eigh(variances, axes, matmulNT(centred, centred) / (count - 1));

    // The values ascend, and a vector's sign is arbitrary.
    const array longest = axes.col(end);
    af_print(variances);
    af_print(longest);
    return sum<float>(abs(dot(longest, planted))) < 0.999;
}
