/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

/**
 * A handle to a window.
 */
typedef void *af_window;

/**
 * Where to draw: a cell of the grid, shown by `af_show`; or, with a negative row or column, the whole window, at once.
 */
typedef struct af_cell {
    int row;
    int col;
    /**
     * Shown above a cell of a grid. May be NULL.
     */
    const char *title;
    /**
     * For gray images.
     */
    af_colormap cmap;
} af_cell;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Fixes the axes to the range of these arrays; `z` may be NULL. Unless `exact`, they widen to round numbers.
 */
AFAPI af_err af_set_axes_limits_compute(af_window wind, af_array x, af_array y, af_array z, bool exact, const struct af_cell *props);

/**
 * Fixes two axes. Unless `exact`, they widen to round numbers.
 */
AFAPI af_err af_set_axes_limits_2d(af_window wind, float xmin, float xmax, float ymin, float ymax, bool exact, const struct af_cell *props);

/**
 * Fixes three axes. Unless `exact`, they widen to round numbers.
 */
AFAPI af_err af_set_axes_limits_3d(af_window wind, float xmin, float xmax, float ymin, float ymax, float zmin, float zmax, bool exact, const struct af_cell *props);

/**
 * Names the axes. NULL is no name.
 */
AFAPI af_err af_set_axes_titles(af_window wind, const char *xtitle, const char *ytitle, const char *ztitle, const struct af_cell *props);

/**
 * Sets how ticks are labelled: text around one conversion, such as `%.2f` or `%.1e`. NULL is the default.
 */
AFAPI af_err af_set_axes_label_format(af_window wind, const char *xformat, const char *yformat, const char *zformat, const struct af_cell *props);

/**
 * Draws an image of 1, 3 or 4 channels. White is 1, or an integer type's greatest value. Of the colour maps, only
 * inferno, magma, plasma and viridis are ArrayFire's.
 */
AFAPI af_err af_draw_image(af_window wind, af_array in, const struct af_cell *props);

/**
 * Draws a line through points in the plane. Like every layer, it replaces one of its kind that has been shown. Lines
 * drawn in one cell before `af_show` add up.
 */
AFAPI af_err af_draw_plot_2d(af_window wind, af_array X, af_array Y, const struct af_cell *props);

/**
 * Draws a line through points in space. A chart in space has one fixed view.
 */
AFAPI af_err af_draw_plot_3d(af_window wind, af_array X, af_array Y, af_array Z, const struct af_cell *props);

/**
 * Draws a line through the rows of a matrix with 2 or 3 columns.
 */
AFAPI af_err af_draw_plot_nd(af_window wind, af_array P, const struct af_cell *props);

/**
 * Draws a line through points in the plane.
 */
AFAPI AF_DEPRECATED("use af_draw_plot_2d") af_err af_draw_plot(af_window wind, af_array X, af_array Y, const struct af_cell *props);

/**
 * Draws a line through the rows or the columns of a matrix of triples.
 */
AFAPI AF_DEPRECATED("use af_draw_plot_nd") af_err af_draw_plot3(af_window wind, af_array P, const struct af_cell *props);

/**
 * Draws a marker at each of the points in the plane.
 */
AFAPI af_err af_draw_scatter_2d(af_window wind, af_array X, af_array Y, af_marker_type marker, const struct af_cell *props);

/**
 * Draws a marker at each of the points in space.
 */
AFAPI af_err af_draw_scatter_3d(af_window wind, af_array X, af_array Y, af_array Z, af_marker_type marker, const struct af_cell *props);

/**
 * Draws a marker at each of the rows of a matrix with 2 or 3 columns.
 */
AFAPI af_err af_draw_scatter_nd(af_window wind, af_array P, af_marker_type marker, const struct af_cell *props);

/**
 * Draws a marker at each of the points in the plane.
 */
AFAPI AF_DEPRECATED("use af_draw_scatter_2d") af_err af_draw_scatter(af_window wind, af_array X, af_array Y, af_marker_type marker, const struct af_cell *props);

/**
 * Draws a marker at each of the rows or the columns of a matrix of triples.
 */
AFAPI AF_DEPRECATED("use af_draw_scatter_nd") af_err af_draw_scatter3(af_window wind, af_array P, af_marker_type marker, const struct af_cell *props);

/**
 * Draws counts as bars from `minval` to `maxval`.
 */
AFAPI af_err af_draw_hist(af_window wind, af_array X, double minval, double maxval, const struct af_cell *props);

/**
 * Draws the heights `S`. `xVals` and `yVals` are vectors along its rows and columns, or have its shape.
 */
AFAPI af_err af_draw_surface(af_window wind, af_array xVals, af_array yVals, af_array S, const struct af_cell *props);

/**
 * Draws an arrow for each row of two matrices with 2 or 3 columns. All are scaled alike, to fit between the points.
 */
AFAPI af_err af_draw_vector_field_nd(af_window wind, af_array points, af_array directions, const struct af_cell *props);

/**
 * Draws arrows in the plane.
 */
AFAPI af_err af_draw_vector_field_2d(af_window wind, af_array xPoints, af_array yPoints, af_array xDirs, af_array yDirs, const struct af_cell *props);

/**
 * Draws arrows in space.
 */
AFAPI af_err af_draw_vector_field_3d(af_window wind, af_array xPoints, af_array yPoints, af_array zPoints, af_array xDirs, af_array yDirs, af_array zDirs, const struct af_cell *props);

/**
 * A window, which appears when it is first shown. Until then, no display is needed.
 */
AFAPI af_err af_create_window(af_window *out, int width, int height, const char *title);

/**
 * Moves a window's top left corner.
 */
AFAPI af_err af_set_position(af_window wind, unsigned int x, unsigned int y);

/**
 * Changes the text in a window's title bar.
 */
AFAPI af_err af_set_title(af_window wind, const char *title);

/**
 * Changes a window's size, in pixels.
 */
AFAPI af_err af_set_size(af_window wind, unsigned int w, unsigned int h);

/**
 * Divides a window into cells.
 */
AFAPI af_err af_grid(af_window wind, int rows, int cols);

/**
 * Shows what was drawn in the cells. With no display, the error is `AF_ERR_NO_GFX`.
 */
AFAPI af_err af_show(af_window wind);

/**
 * Whether the user has closed a window or pressed Escape. With no display, the error is `AF_ERR_NO_GFX`.
 */
AFAPI af_err af_is_window_closed(bool *out, af_window wind);

/**
 * Hides a window or brings it back. A hidden one needs no display.
 */
AFAPI af_err af_set_visibility(af_window wind, bool is_visible);

/**
 * Closes a window and ends its handle.
 */
AFAPI af_err af_destroy_window(af_window wind);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
