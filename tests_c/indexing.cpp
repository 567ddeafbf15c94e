// Slices, proxies and gfor.
#include <af/internal.h>

#include "expect.hpp"

using namespace af;

static array counting(dim_t rows, dim_t cols) { return iota(dim4(rows, cols)).copy(); }

static void reading() {
    const array a = counting(3, 4);
    EXPECT_VALUES(a(span, 1), 3, 4, 5);
    EXPECT_VALUES(a(end, span), 2, 5, 8, 11);
    EXPECT_VALUES(a(end - 1, seq(1, end, 2)), 4, 10);
    EXPECT_VALUES(a(seq(2, 0, -1), 0), 2, 1, 0);
    EXPECT_VALUES(a(7), 7);
    EXPECT_VALUES(a(a > 8), 9, 10, 11);
    EXPECT_VALUES(a.rows(1, 2).col(3), 10, 11);
    EXPECT(a(span).dims() == dim4(12));
    EXPECT(a(1, 2).scalar<float>() == 7);

    const array row = a.row(0);
    EXPECT(row(seq(2)).dims() == dim4(1, 2));
    const array columns = {3, 0};
    EXPECT_VALUES(a(0, columns), 9, 0);
    EXPECT_VALUES(lookup(row, columns), 9, 0);
    EXPECT_VALUES(seq(1, 7, 3), 1, 4, 7);
    EXPECT_VALUES(10.0 - seq(3), 10, 9, 8);
}

static void writing() {
    array a = counting(2, 3);
    const array before = a;
    a(span, 0) = -1;
    a(1, seq(1, end)) += 10;
    a.row(0) *= a.row(0);
    EXPECT_VALUES(a, 1, -1, 4, 13, 16, 15);
    EXPECT_VALUES(before, 0, 1, 2, 3, 4, 5);

    a(a > 10) = 0;
    a(a > 100) = 7;
    a(end) = 9;
    a.col(0) = a.col(2);
    EXPECT_VALUES(a, 0, 9, 4, 0, 0, 9);
    EXPECT(a.dims() == dim4(2, 3));

    array v = counting(4, 1);
    v(seq(1, 3)) = v(seq(0, 2));
    EXPECT_VALUES(v, 0, 0, 1, 2);
    copy(v, constant(5, 2), seq(2));
    EXPECT_VALUES(v, 5, 5, 1, 2);
}

static void writingInPlace() {
    array a = counting(64, 64);
    const void *memory = getRawPtr(a);
    a(3, span) = 1;
    EXPECT(getRawPtr(a) == memory);
    a(100) = 2;
    EXPECT(getRawPtr(a) == memory);
    a.col(5) += 3;
    EXPECT(getRawPtr(a) == memory);
    a.col(6) = a.col(5);
    EXPECT(getRawPtr(a) == memory);
    EXPECT_VALUES(a(seq(2, 3), 6), 325, 4);
}

static void refusals() {
    array a = counting(2, 2);
    EXPECT_THROWS(AF_ERR_SIZE, array part = a(5, 0));
    EXPECT_THROWS(AF_ERR_SIZE, a(5, 0) = 1);
    EXPECT_THROWS(AF_ERR_SIZE, a(span, 0) = constant(1, 3));
    EXPECT_THROWS(AF_ERR_SIZE, a(seq(2)) = constant(1, 3));
    EXPECT_THROWS(AF_ERR_ARG, seq(3, 1));
    EXPECT_VALUES(a, 0, 1, 2, 3);
}

static void loops() {
    const array a = counting(2, 3), column = {10.f, 20.f};
    array b = constant(0, 2, 3);
    gfor(seq i, 3) b(span, i) = a(span, i) * 2 + column;
    EXPECT_VALUES(b, 10, 22, 14, 26, 18, 30);
    gfor(seq i, 1, 2) b(span, i) = column;
    EXPECT_VALUES(b, 10, 22, 10, 20, 10, 20);
    gfor(seq i, 2) b(i, span) = a(i, span) + i + 1;
    EXPECT_VALUES(b, 1, 3, 3, 5, 5, 7);
    gfor(seq i, 0, 2, 2) b(0, i) = 0;
    gfor(seq i, 3) b(span, i) += a(span, i);
    EXPECT_VALUES(b, 0, 4, 5, 8, 4, 12);

    array totals = constant(0, 3);
    gfor(seq i, 3) totals(i) = sum(a(span, i));
    EXPECT_VALUES(totals, 1, 5, 9);
    gfor(seq i, 3) EXPECT_THROWS(AF_ERR_RUNTIME, where(a(span, i)));

    EXPECT_VALUES(batchFunc(a, column, [](const array &x, const array &y) { return max(x * 5, y); }), 10, 20, 10, 20,
                  20, 25);
    EXPECT(!gforGet());
}

int main() {
    reading();
    writing();
    writingInPlace();
    refusals();
    loops();
    return failures != 0;
}
