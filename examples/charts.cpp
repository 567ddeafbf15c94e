// One chart of each kind, saved as a picture. With --show, in a window too.
#include <af/ext.h>
#include <arrayfire.h>

#include <cstring>

using namespace af;

static array mandelbrot(int size) {
    const array c = complex(range(dim4(size, size), 1) * (2.6 / size) - 2.0, range(dim4(size, size), 0) * (2.6 / size) - 1.3);
    array z = c, steps = constant(0, size, size);
    for (int step = 0; step < 40; step++) {
        const array inside = abs(z) < 2;
        z = select(inside, z * z + c, z);
        steps += inside;
    }
    return sqrt(steps / 40);
}

int main(int argc, char **argv) {
    Window window(1200, 720, "Charts");
    window.grid(2, 3);

    window.setColorMap(AF_COLORMAP_MAGMA);
    window(0, 0).image(mandelbrot(320), "Image");

    const array t = range(400) / 20, noisy = t(seq(0, end, 8));
    window(0, 1).plot(t, sin(t) * exp(-t / 8), "Line and scatter");
    window(0, 1).scatter(noisy, sin(noisy) * exp(-noisy / 8) + randn(50) / 12, AF_MARKER_CIRCLE, "Line and scatter");
    window(0, 1).setAxesTitles("time", "amplitude");

    window(0, 2).hist(histogram(randn(100000), 40, -4, 4), -4, 4, "Histogram");

    const array x = range(dim4(81, 81), 0) / 4 - 10, y = range(dim4(81, 81), 1) / 4 - 10, r = hypot(x, y) + 1e-3;
    window(1, 0).surface(x, y, sin(r) / r, "Surface");
    window(1, 0).setAxesTitles("x", "y", "sinc");

    const array u = flat(range(dim4(15, 15), 0) - 7) / 2.5, v = flat(range(dim4(15, 15), 1) - 7) / 2.5;
    window(1, 1).vectorField(u, v, v, -2 * sin(u), "Vector field");
    window(1, 2).plot(t * cos(2 * t), t * sin(2 * t), t, "Line in space");

    ext::saveWindow(window, "charts.png");
    if (argc > 1 && std::strcmp(argv[1], "--show") == 0) {
        while (!window.close()) window.show();
    }
}
