// The image functions whose C++ forms do more than pass their arguments on.
#include "expect.hpp"

using namespace af;

int main() {
    const array ramp = iota(dim4(3, 2));
    EXPECT(resize(2.f, ramp).dims() == dim4(6, 4));
    EXPECT(resize(1.f, 2.5f, ramp).dims() == dim4(3, 5));
    EXPECT_VALUES(skew(ramp, 0, 0, 0, 0, false, AF_INTERP_BILINEAR), 0, 1, 2, 3, 4, 5);

    array down = ramp.copy(), across;
    grad(down, across, down);
    EXPECT_VALUES(down, 1, 1, 1, 1, 1, 1);
    EXPECT_VALUES(across, 3, 3, 3, 3, 3, 3);
    const array plane = 3 * range(dim4(3, 3), 0) - 4 * range(dim4(3, 3), 1);
    EXPECT_VALUES(sobel(plane)(1, 1), 40);
    EXPECT_VALUES(sobel(plane, 3, true)(1, 1), 56);

    double all[4];
    moments(all, ramp);
    EXPECT(all[0] == 15 && all[1] == 19 && all[2] == 12 && all[3] == 14);

    const array stripes(dim4(3, 2), {1.f, 9.f, 1.f, 1.f, 9.f, 1.f});
    const unsigned row = 2, column = 1;
    EXPECT_VALUES(confidenceCC(stripes, 1, &row, &column, 0, 1, 1, 7), 0, 0, 7, 0, 0, 7);
    EXPECT_VALUES(confidenceCC(stripes, array(dim4(1, 2), {row, column}), 0, 1, 1, 7), 0, 0, 7, 0, 0, 7);
    return failures != 0;
}
