/* Random numbers. */
#pragma once

#include <af/defines.h>

#include <af/c/random.h>

#ifdef __cplusplus
namespace af {

/** A generator with a state of its own. */
class AFAPI randomEngine {
public:
    explicit randomEngine(randomEngineType typeIn = AF_RANDOM_ENGINE_DEFAULT, unsigned long long seedIn = 0);
    /** Takes over a C handle. */
    randomEngine(af_random_engine handle);
    randomEngine(const randomEngine &other);
    ~randomEngine();

    randomEngine &operator=(const randomEngine &other);

    void setType(randomEngineType type);
    randomEngineType getType();
    void setSeed(unsigned long long seed);
    unsigned long long getSeed() const;
    /** The C handle, on loan. */
    af_random_engine get() const;

private:
    af_random_engine engine;
};

/** Uniform numbers: between 0 and 1, or over the whole of an integer type. */
AFAPI array randu(const dim4 &dims, dtype ty, randomEngine &r);
AFAPI array randu(const dim4 &dims, dtype ty = f32);
AFAPI array randu(dim_t d0, dtype ty = f32);
AFAPI array randu(dim_t d0, dim_t d1, dtype ty = f32);
AFAPI array randu(dim_t d0, dim_t d1, dim_t d2, dtype ty = f32);
AFAPI array randu(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype ty = f32);

/** Standard normal numbers. */
AFAPI array randn(const dim4 &dims, dtype ty, randomEngine &r);
AFAPI array randn(const dim4 &dims, dtype ty = f32);
AFAPI array randn(dim_t d0, dtype ty = f32);
AFAPI array randn(dim_t d0, dim_t d1, dtype ty = f32);
AFAPI array randn(dim_t d0, dim_t d1, dim_t d2, dtype ty = f32);
AFAPI array randn(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype ty = f32);

/** This thread's default engine. */
AFAPI randomEngine getDefaultRandomEngine();

AFAPI void setDefaultRandomEngineType(randomEngineType rtype);
AFAPI void setSeed(unsigned long long seed);
AFAPI unsigned long long getSeed();

}  // namespace af
#endif
