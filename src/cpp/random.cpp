#include <af/random.h>

#include <utility>

#include "call.hpp"

namespace af {

randomEngine::randomEngine(randomEngineType type, unsigned long long seed)
    : engine(query(af_create_random_engine, type, seed)) {}
randomEngine::randomEngine(af_random_engine handle) : engine(handle) {}
randomEngine::randomEngine(const randomEngine &other) : engine(query(af_retain_random_engine, other.engine)) {}

randomEngine::~randomEngine() {
    if (engine) af_release_random_engine(engine);
}

randomEngine &randomEngine::operator=(const randomEngine &other) {
    randomEngine copy(other);
    std::swap(engine, copy.engine);
    return *this;
}

void randomEngine::setType(randomEngineType type) { call(af_random_engine_set_type, &engine, type); }
randomEngineType randomEngine::getType() { return query(af_random_engine_get_type, engine); }
void randomEngine::setSeed(unsigned long long seed) { call(af_random_engine_set_seed, &engine, seed); }
unsigned long long randomEngine::getSeed() const { return query(af_random_engine_get_seed, engine); }
af_random_engine randomEngine::get() const { return engine; }

array randu(const dim4 &dims, dtype ty, randomEngine &r) {
    return make(af_random_uniform, dims.ndims(), dims.get(), ty, r.get());
}

array randn(const dim4 &dims, dtype ty, randomEngine &r) {
    return make(af_random_normal, dims.ndims(), dims.get(), ty, r.get());
}

array randu(const dim4 &dims, dtype ty) { return make(af_randu, dims.ndims(), dims.get(), ty); }
array randn(const dim4 &dims, dtype ty) { return make(af_randn, dims.ndims(), dims.get(), ty); }
SIZE_OVERLOADS(randu)
SIZE_OVERLOADS(randn)

randomEngine getDefaultRandomEngine() { return query(af_retain_random_engine, query(af_get_default_random_engine)); }
void setDefaultRandomEngineType(randomEngineType rtype) { call(af_set_default_random_engine_type, rtype); }
void setSeed(unsigned long long seed) { call(af_set_seed, seed); }
unsigned long long getSeed() { return query(af_get_seed); }

}  // namespace af
