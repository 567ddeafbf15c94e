// Counts the objects in a picture, and saves their outlines. With no argument, it draws a picture of six discs.
#include <arrayfire.h>

#include <cstdio>

using namespace af;

static array discs() {
    const array y = range(dim4(200, 300), 0) % 100 - 50, x = range(dim4(200, 300), 1) % 100 - 50;
    return 60 + 130 * (hypot(x, y) < 30).as(f32) + 25 * randn(200, 300);
}

int main(int argc, char **argv) try {
    const array picture = argc > 1 ? loadImage(argv[1]) : discs();
    const array smooth = medfilt(picture, 7, 7, AF_PAD_SYM);
    const array objects = smooth > (min<float>(smooth) + max<float>(smooth)) / 2;
    const int count = max<int>(regions(objects));
    std::printf("%d objects\n", count);
    saveImage("edges.png", canny(smooth, AF_CANNY_THRESHOLD_MANUAL, 0.2f, 0.5f));
    return argc == 1 && count != 6;
} catch (const af::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
