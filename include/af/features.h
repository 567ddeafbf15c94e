/* Sets of features. */
#pragma once

#include <af/defines.h>

#include <af/c/features.h>

#ifdef __cplusplus
namespace af {

/** What a detector finds: five f32 columns, with an element for each feature. Copies share their memory. */
class AFAPI features {
public:
    features();
    /** All zero. */
    features(size_t n);
    /** Takes over a C handle. */
    features(af_features f);
    features(const features &other);
    features(features &&other);
    ~features();

    features &operator=(const features &other);
    features &operator=(features &&other);

    /** How many features there are. */
    size_t getNumFeatures() const;
    /** A column, with an element for each feature. */
    array getX() const;
    array getY() const;
    array getScore() const;
    array getOrientation() const;
    array getSize() const;
    /** The C handle, on loan. */
    af_features get() const;

private:
    af_features feat;
};

}  // namespace af
#endif
