// The C++ forms of what users of NumPy reach for.
#include <af/ext.h>

#include "expect.hpp"

using namespace af;

int main() {
    const array x = range(5), places = array({1.f, 3.f, 1.f}).as(s32), m = moddims(range(4), 2, 2);
    EXPECT_VALUES(ext::accumulateAt(x, places, constant(10, 1)), 0, 21, 2, 13, 4);
    EXPECT_VALUES(ext::accumulateAt(x, places, range(3), 0, AF_BINARY_MAX), 0, 2, 2, 3, 4);
    EXPECT_VALUES(ext::searchSorted(x, places), 1, 3, 1);
    EXPECT_VALUES(ext::searchSorted(x, places, true), 2, 4, 2);
    EXPECT_VALUES(ext::quantile(x.T(), 0.625), 2.5);
    EXPECT_VALUES(ext::einsum("ii", m), 3);
    EXPECT_VALUES(ext::einsum("ij,jk", m, m), 2, 3, 6, 11);
    EXPECT_VALUES(dense(ext::sparseMatmul(sparse(m), sparse(m))), 2, 3, 6, 11);
    EXPECT_VALUES(m < range(dim4(1, 2), 1) * 3, 0, 0, 1, 0);

    randomEngine engine, twin;
    EXPECT_VALUES(ext::randomIntegers(7, 8, dim4(2)), 7, 7);
    EXPECT(allTrue<bool>(ext::randomIntegers(0, 99, dim4(9), u8, engine) == ext::randomIntegers(0, 99, dim4(9), s64, twin)));
    EXPECT(allTrue<bool>(ext::randomPermutation(9, engine) == ext::randomPermutation(9, twin)));
    EXPECT_VALUES(sort(ext::randomPermutation(3)), 0, 1, 2);

    ext::saveNpy("m.npy", m + 1);
    ext::saveNpy("m.npy", m);
    EXPECT_VALUES(ext::loadNpy("m.npy"), 0, 1, 2, 3);
    EXPECT(codeThrownBy([] { ext::loadNpy("absent.npy"); }) != AF_SUCCESS);
    return failures != 0;
}
