/* Ranges of indices. */
#pragma once

#include <af/defines.h>

#include <af/c/seq.h>

/** Every index of a dimension. */
static const af_seq af_span = {1, 1, 0};

#ifdef __cplusplus
namespace af {

/** Evenly spaced numbers, both ends included. As indices, negative ones count from the end. */
class AFAPI seq {
public:
    af_seq s;
    size_t size;
    /** Whether this is the variable of a `gfor` loop. */
    bool m_gfor;

    /** From 0 to `length - 1`; or, for a negative `length`, to that index from the end. */
    seq(double length = 0);
    seq(double begin, double end, double step = 1);
    seq(seq other, bool is_gfor);
    seq(const af_seq &range);
    ~seq();

    seq &operator=(const af_seq &range);

    seq operator-() { return seq(-s.begin, -s.end, -s.step); }
    seq operator+(double x) { return seq(s.begin + x, s.end + x, s.step); }
    seq operator-(double x) { return *this + -x; }
    seq operator*(double x) { return seq(s.begin * x, s.end * x, s.step * x); }
    friend seq operator+(double x, seq y) { return y + x; }
    friend seq operator-(double x, seq y) { return -y + x; }
    friend seq operator*(double x, seq y) { return y * x; }

    /** The numbers as an f32 column; a `gfor` variable's lie along dimension 3. */
    operator array() const;

private:
    void init(double begin, double end, double step);
};

/** The last index of a dimension. */
extern AFAPI int end;
/** Every index of a dimension. */
extern AFAPI seq span;

}  // namespace af
#endif
