// Features as values, and the vision functions with their default arguments.
#include <utility>

#include "expect.hpp"

using namespace af;

int main() {
    array image = constant(0, 120, 160);
    image(seq(40, 79), seq(50, 109)) = 200;

    features none, corners = harris(image);
    EXPECT(none.getNumFeatures() == 0 && none.getX().isempty() && features(3).getSize().elements() == 3);
    EXPECT(corners.getNumFeatures() == 4 && fast(image).getNumFeatures() == 4 && susan(image).getNumFeatures() == 4);

    // A column outlives its set, and a copy outlives its source.
    EXPECT_VALUES(sort(fast(image).getX()), 50, 50, 109, 109);
    features copy = corners;
    corners = none;
    features moved = std::move(copy);
    EXPECT(corners.getNumFeatures() == 0);
    EXPECT_VALUES(moved.getOrientation(), 0, 0, 0, 0);

    array H, descriptors, nearest, distances;
    int inliers = 0;
    homography(H, inliers, moved.getX(), moved.getY(), moved.getX() * 2, moved.getY() + 5);
    EXPECT(inliers == 4);
    EXPECT_VALUES(round(H / H.scalar<float>() * 2), 2, 0, 0, 0, 1, 5, 0, 0, 1);

    orb(corners, descriptors, image);
    hammingMatcher(nearest, distances, descriptors, descriptors);
    EXPECT(corners.getNumFeatures() > 0 && nearest.elements() == corners.getX().elements());
    EXPECT(!anyTrue<bool>(distances));

    EXPECT_THROWS(AF_ERR_ARG, sift(corners, descriptors, image, 0));
    EXPECT(descriptors.dims(0) == 8 && descriptors.dims(1) == corners.getX().elements());
    return failures != 0;
}
