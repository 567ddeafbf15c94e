#include <af/data.h>
#include <af/ext.h>
#include <af/graphics.h>

#include "call.hpp"

namespace af {

namespace {

/// A temporary that passes as a pointer.
struct Cell {
    af_cell props;
    operator const af_cell *() const { return &props; }
};

}  // namespace

Window::Window() : Window("ArrayFire") {}
Window::Window(const char *title) : Window(1280, 720, title) {}
Window::Window(int width, int height, const char *title) : Window(af_window{}) { initWindow(width, height, title); }
Window::Window(af_window window) : wnd(window), _r(-1), _c(-1), _cmap(AF_COLORMAP_DEFAULT) {}

Window::~Window() {
    if (wnd) af_destroy_window(wnd);
}

void Window::initWindow(int width, int height, const char *title) {
    wnd = query(af_create_window, width, height, title);
}

void Window::setPos(unsigned x, unsigned y) { call(af_set_position, wnd, x, y); }
void Window::setTitle(const char *title) { call(af_set_title, wnd, title); }
void Window::setSize(unsigned w, unsigned h) { call(af_set_size, wnd, w, h); }
void Window::setVisibility(bool isVisible) { call(af_set_visibility, wnd, isVisible); }
void Window::setColorMap(ColorMap cmap) { _cmap = cmap; }
void Window::grid(int rows, int cols) { call(af_grid, wnd, rows, cols); }
bool Window::close() { return query(af_is_window_closed, wnd); }

void Window::show() {
    call(af_show, wnd);
    _r = _c = -1;
}

void Window::image(const array &in, const char *title) {
    call(af_draw_image, wnd, in, Cell{{_r, _c, title, _cmap}});
}

void Window::plot(const array &in, const char *title) {
    call(af_draw_plot_nd, wnd, in, Cell{{_r, _c, title, _cmap}});
}

void Window::plot(const array &X, const array &Y, const char *title) {
    call(af_draw_plot_2d, wnd, X, Y, Cell{{_r, _c, title, _cmap}});
}

void Window::plot(const array &X, const array &Y, const array &Z, const char *title) {
    call(af_draw_plot_3d, wnd, X, Y, Z, Cell{{_r, _c, title, _cmap}});
}

void Window::plot3(const array &in, const char *title) { plot(in, title); }

void Window::scatter(const array &in, markerType marker, const char *title) {
    call(af_draw_scatter_nd, wnd, in, marker, Cell{{_r, _c, title, _cmap}});
}

void Window::scatter(const array &X, const array &Y, markerType marker, const char *title) {
    call(af_draw_scatter_2d, wnd, X, Y, marker, Cell{{_r, _c, title, _cmap}});
}

void Window::scatter(const array &X, const array &Y, const array &Z, markerType marker, const char *title) {
    call(af_draw_scatter_3d, wnd, X, Y, Z, marker, Cell{{_r, _c, title, _cmap}});
}

void Window::scatter3(const array &in, markerType marker, const char *title) { scatter(in, marker, title); }

void Window::hist(const array &X, double minval, double maxval, const char *title) {
    call(af_draw_hist, wnd, X, minval, maxval, Cell{{_r, _c, title, _cmap}});
}

void Window::surface(const array &S, const char *title) { surface(range(S.dims(0)), range(S.dims(1)), S, title); }

void Window::surface(const array &x, const array &y, const array &S, const char *title) {
    call(af_draw_surface, wnd, x, y, S, Cell{{_r, _c, title, _cmap}});
}

void Window::vectorField(const array &points, const array &directions, const char *title) {
    call(af_draw_vector_field_nd, wnd, points, directions, Cell{{_r, _c, title, _cmap}});
}

void Window::vectorField(const array &x, const array &y, const array &u, const array &v, const char *title) {
    call(af_draw_vector_field_2d, wnd, x, y, u, v, Cell{{_r, _c, title, _cmap}});
}

void Window::vectorField(const array &x, const array &y, const array &z, const array &u, const array &v, const array &w,
                         const char *title) {
    call(af_draw_vector_field_3d, wnd, x, y, z, u, v, w, Cell{{_r, _c, title, _cmap}});
}

void Window::setAxesLimits(const array &x, const array &y, bool exact) {
    call(af_set_axes_limits_compute, wnd, x, y, nullptr, exact, Cell{{_r, _c, nullptr, _cmap}});
}

void Window::setAxesLimits(const array &x, const array &y, const array &z, bool exact) {
    call(af_set_axes_limits_compute, wnd, x, y, z, exact, Cell{{_r, _c, nullptr, _cmap}});
}

void Window::setAxesLimits(float xmin, float xmax, float ymin, float ymax, bool exact) {
    call(af_set_axes_limits_2d, wnd, xmin, xmax, ymin, ymax, exact, Cell{{_r, _c, nullptr, _cmap}});
}

void Window::setAxesLimits(float xmin, float xmax, float ymin, float ymax, float zmin, float zmax, bool exact) {
    call(af_set_axes_limits_3d, wnd, xmin, xmax, ymin, ymax, zmin, zmax, exact, Cell{{_r, _c, nullptr, _cmap}});
}

void Window::setAxesTitles(const char *x, const char *y, const char *z) {
    call(af_set_axes_titles, wnd, x, y, z, Cell{{_r, _c, nullptr, _cmap}});
}

void Window::setAxesLabelFormat(const char *x, const char *y, const char *z) {
    call(af_set_axes_label_format, wnd, x, y, z, Cell{{_r, _c, nullptr, _cmap}});
}

void ext::saveWindow(const Window &window, const char *filename) { call(afx_save_window, window.get(), filename); }

}  // namespace af
