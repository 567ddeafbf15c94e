// Finds the centres of three clouds of points. Each step's distances are one fused pass, and are never stored.
#include <arrayfire.h>

using namespace af;

int main() {
    const int count = 60000, clouds = 3;
    const float truth[2 * clouds] = {-4, 0, 0, 5, 3, -2};
    const array planted(2, clouds, truth);
    const array points = tile(planted, 1, count / clouds) + randn(2, count);

    array centres = points.cols(0, clouds - 1);
    for (int step = 0; step < 10; step++) {
        const array offsets = points - moddims(centres, 2, 1, clouds);
        array distance, nearest;
        min(distance, nearest, sum(offsets * offsets, 0), 2);
        const array members = iszero(nearest - range(clouds)).as(f32);
        centres = matmulNT(points, members) / sum(members, 1).T();
    }

    af_print(centres);
    return max<float>(abs(centres - planted)) > 0.05;
}
