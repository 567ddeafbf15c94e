//! A chart's limits and labels.

use ferrofire_core::Result;
use ferrofire_plot::{LabelFormat, Span, span};

use super::window::{af_cell, af_window};
use crate::af::defines::{af_array, af_err};
use crate::arg::{Flag, In, Text, array};
use crate::call::entry;
use crate::windows::with_cell;

fn set_limits(wind: af_window, props: &In<af_cell>, spans: &[Span], exact: Flag) -> Result<()> {
    with_cell(wind, props, |cell| {
        for (axis, &span) in cell.chart.axes.iter_mut().zip(spans) {
            axis.limits = Some(if exact.get() { span } else { span.rounded() });
        }
        Ok(())
    })
}

fn between(name: &str, low: f32, high: f32) -> Result<Span> {
    Span::new(name, low.into(), high.into())
}

/// Fixes the axes to the range of these arrays; `z` may be NULL. Unless `exact`, they widen to round numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_axes_limits_compute(
    wind: af_window,
    x: af_array,
    y: af_array,
    z: af_array,
    exact: Flag,
    props: In<af_cell>,
) -> af_err {
    entry("af_set_axes_limits_compute", || {
        let given = [("x", x), ("y", y), ("z", z)].into_iter().take(if z.is_null() { 2 } else { 3 });
        let spans = given.map(|(name, handle)| span(name, &array(name, handle)?)).collect::<Result<Vec<_>>>()?;
        set_limits(wind, &props, &spans, exact)
    })
}

/// Fixes two axes. Unless `exact`, they widen to round numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_axes_limits_2d(
    wind: af_window,
    xmin: f32,
    xmax: f32,
    ymin: f32,
    ymax: f32,
    exact: Flag,
    props: In<af_cell>,
) -> af_err {
    entry("af_set_axes_limits_2d", || {
        set_limits(wind, &props, &[between("x", xmin, xmax)?, between("y", ymin, ymax)?], exact)
    })
}

/// Fixes three axes. Unless `exact`, they widen to round numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_axes_limits_3d(
    wind: af_window,
    xmin: f32,
    xmax: f32,
    ymin: f32,
    ymax: f32,
    zmin: f32,
    zmax: f32,
    exact: Flag,
    props: In<af_cell>,
) -> af_err {
    entry("af_set_axes_limits_3d", || {
        set_limits(
            wind,
            &props,
            &[between("x", xmin, xmax)?, between("y", ymin, ymax)?, between("z", zmin, zmax)?],
            exact,
        )
    })
}

/// Names the axes. NULL is no name.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_axes_titles(
    wind: af_window,
    xtitle: Text,
    ytitle: Text,
    ztitle: Text,
    props: In<af_cell>,
) -> af_err {
    entry("af_set_axes_titles", || {
        with_cell(wind, &props, |cell| {
            cell.chart
                .axes
                .iter_mut()
                .zip([&xtitle, &ytitle, &ztitle])
                .for_each(|(axis, title)| axis.title = title.caption());
            Ok(())
        })
    })
}

/// Sets how ticks are labelled: text around one conversion, such as `%.2f` or `%.1e`. NULL is the default.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_axes_label_format(
    wind: af_window,
    xformat: Text,
    yformat: Text,
    zformat: Text,
    props: In<af_cell>,
) -> af_err {
    entry("af_set_axes_label_format", || {
        let parse = |name, text: &Text| match text.caption().as_str() {
            "" => Ok(None),
            text => LabelFormat::parse(name, text).map(Some),
        };
        let formats = [parse("xformat", &xformat)?, parse("yformat", &yformat)?, parse("zformat", &zformat)?];
        with_cell(wind, &props, |cell| {
            cell.chart.axes.iter_mut().zip(formats).for_each(|(axis, format)| axis.format = format);
            Ok(())
        })
    })
}
