//! Drawing arrays. A layer joins those in its cell, and replaces one of its own kind that has been shown.

use ferrofire_core::Result;
use ferrofire_plot::{ColourMap, Layer, Marker, Picture, Points, Span};

use super::window::{af_cell, af_window};
use crate::af::defines::{af_array, af_colormap, af_err, af_marker_type};
use crate::arg::{Enum, In, array, meanings};
use crate::call::entry;
use crate::windows::draw;

meanings! {
    af_colormap as ColourMap, else Argument;
    AF_COLORMAP_DEFAULT => ColourMap::Gray,
    AF_COLORMAP_SPECTRUM => ColourMap::Spectrum,
    AF_COLORMAP_COLORS => ColourMap::Colours,
    AF_COLORMAP_RED => ColourMap::Red,
    AF_COLORMAP_MOOD => ColourMap::Mood,
    AF_COLORMAP_HEAT => ColourMap::Heat,
    AF_COLORMAP_BLUE => ColourMap::Blue,
    AF_COLORMAP_INFERNO => ColourMap::Inferno,
    AF_COLORMAP_MAGMA => ColourMap::Magma,
    AF_COLORMAP_PLASMA => ColourMap::Plasma,
    AF_COLORMAP_VIRIDIS => ColourMap::Viridis,
}

meanings! {
    af_marker_type as Marker, else Argument;
    AF_MARKER_NONE => Marker::Point,
    AF_MARKER_POINT => Marker::Point,
    AF_MARKER_CIRCLE => Marker::Circle,
    AF_MARKER_SQUARE => Marker::Square,
    AF_MARKER_TRIANGLE => Marker::Triangle,
    AF_MARKER_CROSS => Marker::Cross,
    AF_MARKER_PLUS => Marker::Plus,
    AF_MARKER_STAR => Marker::Star,
}

fn add(name: &str, wind: af_window, props: &In<af_cell>, layer: impl Fn() -> Result<Layer>) -> af_err {
    entry(name, || draw(wind, props, |cell| layer().map(|layer| cell.add(layer))))
}

fn vectors(named: &[(&str, af_array)]) -> Result<Points> {
    let arrays = named.iter().map(|&(name, handle)| array(name, handle)).collect::<Result<Vec<_>>>()?;
    Points::of_vectors(&named.iter().map(|(name, _)| *name).zip(&arrays).collect::<Vec<_>>())
}

fn matrix(name: &str, handle: af_array) -> Result<Points> {
    Points::of_matrix(name, &array(name, handle)?)
}

/// Draws an image of 1, 3 or 4 channels. White is 1, or an integer type's greatest value. Of the colour maps, only
/// inferno, magma, plasma and viridis are ArrayFire's.
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_image(wind: af_window, r#in: af_array, props: In<af_cell>) -> af_err {
    entry("af_draw_image", || {
        draw(wind, &props, |cell| {
            let map = props.get("props")?.cmap.get("cmap")?;
            Picture::new(&array("in", r#in)?, map).map(|picture| cell.set_picture(picture))
        })
    })
}

/// Draws a line through points in the plane. Like every layer, it replaces one of its kind that has been shown. Lines
/// drawn in one cell before `af_show` add up.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_plot_2d(wind: af_window, X: af_array, Y: af_array, props: In<af_cell>) -> af_err {
    add("af_draw_plot_2d", wind, &props, || Ok(Layer::line(vectors(&[("X", X), ("Y", Y)])?)))
}

/// Draws a line through points in space. A chart in space has one fixed view.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_plot_3d(
    wind: af_window,
    X: af_array,
    Y: af_array,
    Z: af_array,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_plot_3d", wind, &props, || Ok(Layer::line(vectors(&[("X", X), ("Y", Y), ("Z", Z)])?)))
}

/// Draws a line through the rows of a matrix with 2 or 3 columns.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_plot_nd(wind: af_window, P: af_array, props: In<af_cell>) -> af_err {
    add("af_draw_plot_nd", wind, &props, || Ok(Layer::line(matrix("P", P)?)))
}

/// Draws a line through points in the plane.
#[allow(non_snake_case)]
#[deprecated(note = "use af_draw_plot_2d")]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_plot(wind: af_window, X: af_array, Y: af_array, props: In<af_cell>) -> af_err {
    add("af_draw_plot", wind, &props, || Ok(Layer::line(vectors(&[("X", X), ("Y", Y)])?)))
}

/// Draws a line through the rows or the columns of a matrix of triples.
#[allow(non_snake_case)]
#[deprecated(note = "use af_draw_plot_nd")]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_plot3(wind: af_window, P: af_array, props: In<af_cell>) -> af_err {
    add("af_draw_plot3", wind, &props, || Ok(Layer::line(Points::of_triples("P", &array("P", P)?)?)))
}

/// Draws a marker at each of the points in the plane.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_scatter_2d(
    wind: af_window,
    X: af_array,
    Y: af_array,
    marker: Enum<af_marker_type>,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_scatter_2d", wind, &props, || {
        Ok(Layer::scatter(vectors(&[("X", X), ("Y", Y)])?, marker.get("marker")?))
    })
}

/// Draws a marker at each of the points in space.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_scatter_3d(
    wind: af_window,
    X: af_array,
    Y: af_array,
    Z: af_array,
    marker: Enum<af_marker_type>,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_scatter_3d", wind, &props, || {
        Ok(Layer::scatter(vectors(&[("X", X), ("Y", Y), ("Z", Z)])?, marker.get("marker")?))
    })
}

/// Draws a marker at each of the rows of a matrix with 2 or 3 columns.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_scatter_nd(
    wind: af_window,
    P: af_array,
    marker: Enum<af_marker_type>,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_scatter_nd", wind, &props, || Ok(Layer::scatter(matrix("P", P)?, marker.get("marker")?)))
}

/// Draws a marker at each of the points in the plane.
#[allow(non_snake_case)]
#[deprecated(note = "use af_draw_scatter_2d")]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_scatter(
    wind: af_window,
    X: af_array,
    Y: af_array,
    marker: Enum<af_marker_type>,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_scatter", wind, &props, || Ok(Layer::scatter(vectors(&[("X", X), ("Y", Y)])?, marker.get("marker")?)))
}

/// Draws a marker at each of the rows or the columns of a matrix of triples.
#[allow(non_snake_case)]
#[deprecated(note = "use af_draw_scatter_nd")]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_scatter3(
    wind: af_window,
    P: af_array,
    marker: Enum<af_marker_type>,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_scatter3", wind, &props, || {
        Ok(Layer::scatter(Points::of_triples("P", &array("P", P)?)?, marker.get("marker")?))
    })
}

/// Draws counts as bars from `minval` to `maxval`.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_hist(wind: af_window, X: af_array, minval: f64, maxval: f64, props: In<af_cell>) -> af_err {
    add("af_draw_hist", wind, &props, || Layer::bars(&array("X", X)?, Span::new("X", minval, maxval)?))
}

/// Draws the heights `S`. `xVals` and `yVals` are vectors along its rows and columns, or have its shape.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_surface(
    wind: af_window,
    xVals: af_array,
    yVals: af_array,
    S: af_array,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_surface", wind, &props, || {
        Layer::surface(&array("xVals", xVals)?, &array("yVals", yVals)?, &array("S", S)?)
    })
}

/// Draws an arrow for each row of two matrices with 2 or 3 columns. All are scaled alike, to fit between the points.
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_vector_field_nd(
    wind: af_window,
    points: af_array,
    directions: af_array,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_vector_field_nd", wind, &props, || {
        Layer::arrows(matrix("points", points)?, matrix("directions", directions)?)
    })
}

/// Draws arrows in the plane.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_vector_field_2d(
    wind: af_window,
    xPoints: af_array,
    yPoints: af_array,
    xDirs: af_array,
    yDirs: af_array,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_vector_field_2d", wind, &props, || {
        Layer::arrows(
            vectors(&[("xPoints", xPoints), ("yPoints", yPoints)])?,
            vectors(&[("xDirs", xDirs), ("yDirs", yDirs)])?,
        )
    })
}

/// Draws arrows in space.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_draw_vector_field_3d(
    wind: af_window,
    xPoints: af_array,
    yPoints: af_array,
    zPoints: af_array,
    xDirs: af_array,
    yDirs: af_array,
    zDirs: af_array,
    props: In<af_cell>,
) -> af_err {
    add("af_draw_vector_field_3d", wind, &props, || {
        Layer::arrows(
            vectors(&[("xPoints", xPoints), ("yPoints", yPoints), ("zPoints", zPoints)])?,
            vectors(&[("xDirs", xDirs), ("yDirs", yDirs), ("zDirs", zDirs)])?,
        )
    })
}
