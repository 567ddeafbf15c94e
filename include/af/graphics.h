/* Windows, images and charts. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#include <af/c/graphics.h>

#ifdef __cplusplus
namespace af {

/** Without a grid, each drawing call shows the window. With one, draw through `window(row, col)`, then `show`. */
class AFAPI Window {
public:
    Window();
    Window(const char *const title);
    Window(int width, int height, const char *const title = "ArrayFire");
    /** Takes over the handle. */
    Window(const af_window window);
    ~Window();

    af_window get() const { return wnd; }

    /** Moves its top left corner. */
    void setPos(unsigned x, unsigned y);
    void setTitle(const char *const title);
    void setSize(unsigned w, unsigned h);
    void setVisibility(bool isVisible);
    /** For the gray images that are drawn next. */
    void setColorMap(ColorMap cmap);

    void image(const array &in, const char *title = NULL);

    /** Points come as a vector for each coordinate, or as a matrix with a column for each. */
    void plot(const array &in, const char *const title = NULL);
    void plot(const array &X, const array &Y, const char *const title = NULL);
    void plot(const array &X, const array &Y, const array &Z, const char *const title = NULL);
    AF_DEPRECATED("use plot") void plot3(const array &in, const char *title = NULL);
    void scatter(const array &in, markerType marker = AF_MARKER_POINT, const char *const title = NULL);
    void scatter(const array &X, const array &Y, markerType marker = AF_MARKER_POINT, const char *const title = NULL);
    void scatter(const array &X, const array &Y, const array &Z, markerType marker = AF_MARKER_POINT,
                 const char *const title = NULL);
    AF_DEPRECATED("use scatter")
    void scatter3(const array &P, markerType marker = AF_MARKER_POINT, const char *const title = NULL);

    void hist(const array &X, double minval, double maxval, const char *const title = NULL);
    void surface(const array &S, const char *const title = NULL);
    void surface(const array &xVals, const array &yVals, const array &S, const char *const title = NULL);
    void vectorField(const array &points, const array &directions, const char *const title = NULL);
    void vectorField(const array &xPoints, const array &yPoints, const array &xDirs, const array &yDirs,
                     const char *const title = NULL);
    void vectorField(const array &xPoints, const array &yPoints, const array &zPoints, const array &xDirs,
                     const array &yDirs, const array &zDirs, const char *const title = NULL);

    /** Unless `exact`, the limits widen to round numbers. */
    void setAxesLimits(const array &x, const array &y, bool exact = false);
    void setAxesLimits(const array &x, const array &y, const array &z, bool exact = false);
    void setAxesLimits(float xmin, float xmax, float ymin, float ymax, bool exact = false);
    void setAxesLimits(float xmin, float xmax, float ymin, float ymax, float zmin, float zmax, bool exact = false);

    void setAxesTitles(const char *const xtitle = "X-Axis", const char *const ytitle = "Y-Axis",
                       const char *const ztitle = NULL);
    void setAxesLabelFormat(const char *const xformat = "4.1%f", const char *const yformat = "4.1%f",
                            const char *const zformat = NULL);

    void grid(int rows, int cols);
    void show();
    /** Whether the user has closed it. */
    bool close();

    /** Chooses the cell for the calls that follow. */
    Window &operator()(int r, int c) {
        _r = r;
        _c = c;
        return *this;
    }

private:
    Window(const Window &);
    Window &operator=(const Window &);
    void initWindow(int width, int height, const char *const title);

    af_window wnd;
    int _r;
    int _c;
    ColorMap _cmap;
};

}  // namespace af
#endif
