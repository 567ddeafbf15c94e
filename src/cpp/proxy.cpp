// Indexing: the parts of an array, read and written through array_proxy.
#include <af/arith.h>
#include <af/data.h>
#include <af/gfor.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "scalar.hpp"

namespace af {

using Proxy = array::array_proxy;

namespace {

using Binary = af_err (*)(af_array *, af_array, af_array, bool);

// gfor keeps its iterations along dimension 3. The same swap takes them there and back.
array swappedWithLast(const array &in, int dim) {
    unsigned order[] = {0, 1, 2, 3};
    std::swap(order[dim], order[3]);
    return reorder(in, order[0], order[1], order[2], order[3]);
}

struct Part {
    array &parent;
    const bool linear;
    af_index_t indices[AF_MAX_DIMS];
    /// Handles of our own on the index arrays, so that a proxy may outlive the expression that made it.
    std::optional<array> positions[AF_MAX_DIMS];
    /// The dimension that a gfor variable indexes, or -1.
    int loopDim = -1;
    /// In a part of a part, the owner of `parent`.
    std::shared_ptr<array> owner;
    /// What `get` has lent.
    std::optional<array> lent;

    Part(array &parent, const af_index_t *from, bool linear) : parent(parent), linear(linear) {
        for (int d = AF_MAX_DIMS - 1; d >= 0; d--) {
            indices[d] = from[d];
            if (from[d].isBatch) loopDim = d;
            if (from[d].isSeq) continue;
            indices[d].idx.arr = positions[d].emplace(query(af_retain_array, from[d].idx.arr)).get();
        }
    }

    dim4 shape() const {
        dim4 sizes = linear ? dim4(parent.elements()) : parent.dims();
        for (int d = 0; d < AF_MAX_DIMS; d++) {
            sizes[d] = positions[d] ? positions[d]->elements() : calcDim(indices[d].idx.seq, sizes[d]);
        }
        return sizes;
    }

    array read() const {
        array part = make(af_index_gen, parent, linear ? 1 : AF_MAX_DIMS, indices);
        if (loopDim >= 0) return swappedWithLast(part, loopDim);
        return part;
    }

    void store(const array &values) { parent.set(query(af_assign_gen, parent, linear ? 1 : parent.numdims(), indices,
                                                       values)); }

    void write(const array &values) {
        if (loopDim < 0) return store(values);
        const dim4 wanted = shape(), given = values.dims();
        dim4 once = wanted, repeats(1);
        for (int d = 0; d < AF_MAX_DIMS; d++) {
            if (indices[d].isBatch) std::swap(once[d], repeats[d]);
        }
        // Values that do not depend on the loop's variable serve every iteration.
        if (given == once) return store(tile(values, repeats));
        if (given == wanted) return store(values);
        store(swappedWithLast(values, loopDim));
    }

    [[gnu::noinline]] void fill(const Scalar &value) { store(value.filling(shape(), parent.type())); }

    // A view counts as sharing the parent, which then moves away from any pointer to it. So none outlives the read.
    void write(const Part &source) {
        array values = source.read();
        if (&source.parent == &parent) values = tile(values, 1);
        write(values);
    }

    [[gnu::noinline]] void update(Binary op, const array &operand) {
        const array result = make(op, read(), operand, gforGet());
        write(result);
    }

    [[gnu::noinline]] void update(Binary op, const Scalar &operand) {
        const array result = updated(op, read(), operand);
        write(result);
    }
};

Proxy partOf(const array &parent, const index &s0, const index &s1, const index &s2, const index &s3,
             bool linear = false) {
    af_index_t indices[] = {s0.get(), s1.get(), s2.get(), s3.get()};
    // Const arrays hand out const proxies, which cannot be assigned to.
    return {const_cast<array &>(parent), indices, linear};
}

Proxy partOf(const array &parent, const index &along) {
    const dim4 shape = parent.dims();
    const dim_t rank = shape.ndims();
    const bool isVector = rank > 0 && shape[rank - 1] > 1 && shape[rank - 1] == shape.elements();
    const index first(0);
    const index *at[] = {&first, &first, &first, &first};
    at[isVector ? rank - 1 : 0] = &along;
    return partOf(parent, *at[0], *at[1], *at[2], *at[3], !isVector);
}

}  // namespace

struct [[gnu::visibility("hidden")]] Proxy::array_proxy_impl : Part {
    using Part::Part;
};

Proxy array::operator()(const index &s0) { return partOf(*this, s0); }
const Proxy array::operator()(const index &s0) const { return partOf(*this, s0); }

Proxy array::operator()(const index &s0, const index &s1, const index &s2, const index &s3) {
    return partOf(*this, s0, s1, s2, s3);
}

const Proxy array::operator()(const index &s0, const index &s1, const index &s2, const index &s3) const {
    return partOf(*this, s0, s1, s2, s3);
}

#define SLICING_AS(CONST, SIGNATURE, ...) \
    CONST Proxy array::SIGNATURE CONST { return partOf(*this, __VA_ARGS__, span); } \
    CONST Proxy Proxy::SIGNATURE CONST { \
        auto whole = std::make_shared<array>(impl->read()); \
        Proxy part = partOf(*whole, __VA_ARGS__, span); \
        part.impl->owner = std::move(whole); \
        return part; \
    }
#define SLICING(...) SLICING_AS(, __VA_ARGS__) SLICING_AS(const, __VA_ARGS__)
SLICING(row(int at), at, span, span)
SLICING(col(int at), span, at, span)
SLICING(slice(int at), span, span, at)
SLICING(rows(int first, int last), seq(first, last, 1), span, span)
SLICING(cols(int first, int last), span, seq(first, last, 1), span)
SLICING(slices(int first, int last), span, span, seq(first, last, 1))

Proxy::array_proxy(array &parent, af_index_t *indices, bool linear)
    : impl(new array_proxy_impl(parent, indices, linear)) {}

Proxy::array_proxy(const Proxy &other) : Proxy(other.impl->parent, other.impl->indices, other.impl->linear) {
    impl->owner = other.impl->owner;
}

Proxy::array_proxy(Proxy &&other) : impl(std::exchange(other.impl, nullptr)) {}
Proxy::~array_proxy() { delete impl; }

Proxy::operator array() { return impl->read(); }
Proxy::operator array() const { return impl->read(); }

#define ASSIGNMENT(OP, PARAMETER, ACTION) \
    Proxy &Proxy::operator OP(PARAMETER val) { \
        impl->ACTION; \
        return *this; \
    }
#define UPDATES(T, OPERAND) \
    ASSIGNMENT(+=, const T &, update(af_add, OPERAND)) \
    ASSIGNMENT(-=, const T &, update(af_sub, OPERAND)) \
    ASSIGNMENT(*=, const T &, update(af_mul, OPERAND)) \
    ASSIGNMENT(/=, const T &, update(af_div, OPERAND))
#define SCALAR_ASSIGNMENTS(_, T) ASSIGNMENT(=, const T &, fill(val)) UPDATES(T, Scalar(val))

ASSIGNMENT(=, const array &, write(val))
ASSIGNMENT(=, const Proxy &, write(*val.impl))
ASSIGNMENT(=, Proxy &&, write(*val.impl))
UPDATES(array, val)
UPDATES(Proxy, val.impl->read())
EACH_SCALAR(SCALAR_ASSIGNMENTS, )

#define FORWARD(RESULT, NAME) \
    RESULT Proxy::NAME() const { return impl->read().NAME(); }
FORWARD(dtype, type) FORWARD(dim4, dims) FORWARD(unsigned, numdims) FORWARD(dim_t, elements)
FORWARD(size_t, bytes) FORWARD(size_t, allocated)
FORWARD(bool, isempty) FORWARD(bool, isscalar) FORWARD(bool, isvector) FORWARD(bool, isrow) FORWARD(bool, iscolumn)
FORWARD(bool, iscomplex) FORWARD(bool, isdouble) FORWARD(bool, issingle) FORWARD(bool, ishalf) FORWARD(bool, isbool)
FORWARD(bool, isrealfloating) FORWARD(bool, isfloating) FORWARD(bool, isinteger) FORWARD(bool, issparse)
FORWARD(array, copy) FORWARD(array, T) FORWARD(array, H) FORWARD(void, eval)

dim_t Proxy::dims(unsigned dim) const { return impl->read().dims(dim); }
array Proxy::as(dtype type) const { return impl->read().as(type); }
void Proxy::host(void *ptr) const { impl->read().host(ptr); }
af_array Proxy::get() const { return (impl->lent = impl->read())->get(); }

// A part has no buffer of its own to lock.
void Proxy::lock() const {}
void Proxy::unlock() const {}
bool Proxy::isLocked() const { return false; }

template <class E> E *Proxy::host() const { return impl->read().host<E>(); }
template <class E> E Proxy::scalar() const { return impl->read().scalar<E>(); }
template <class E> E *Proxy::device() const { return impl->read().device<E>(); }

#define EXPORT(_, E) \
    template AFAPI E *Proxy::host() const; \
    template AFAPI E Proxy::scalar() const; \
    template AFAPI E *Proxy::device() const;
EACH_ELEMENT(EXPORT, )

}  // namespace af
