//! Layers of data over one set of axes.

use std::mem::discriminant;

use crate::axis::{Axis, Span};
use crate::canvas::{Canvas, Colour, Pixel};
use crate::frame::Frame;
use crate::layer::{Layer, Point, Style};
use crate::picture::ColourMap;

const COLOURS: [Colour; 6] =
    [[217, 95, 2], [31, 104, 172], [27, 158, 119], [117, 82, 179], [215, 41, 118], [102, 102, 102]];
const MAX_LAYERS: usize = 64;
/// A surface is sampled down to about so many facets each way.
const MAX_FACETS: usize = 256;

#[derive(Default)]
pub struct Chart {
    pub axes: [Axis; 3],
    layers: Vec<Layer>,
    /// How many of the first layers have been shown.
    shown: usize,
}

impl Chart {
    /// The layer takes the place of one of its kind that has been shown, so that a loop animates.
    pub(crate) fn add(&mut self, layer: Layer) {
        if self.layers.first().is_some_and(|first| first.dims() != layer.dims()) {
            self.clear();
        }
        for (dim, axis) in self.axes.iter_mut().enumerate() {
            let Some(span) = Span::of(layer.points.all.iter().map(|point| point[dim])) else { continue };
            let span = axis.seen.map_or(span, |seen| seen.union(span));
            axis.seen = Some(if matches!((&layer.style, dim), (Style::Bars, 0)) { span } else { span.rounded() });
        }
        let is_kin = |other: &Layer| discriminant(&other.style) == discriminant(&layer.style);
        let outdated = self.layers[..self.shown].iter().position(is_kin);
        if let Some(outdated) = outdated.or((self.layers.len() == MAX_LAYERS).then_some(0)) {
            self.layers.remove(outdated);
            self.shown = self.shown.saturating_sub(1);
        }
        self.layers.push(layer);
    }

    pub(crate) fn clear(&mut self) {
        self.axes.iter_mut().for_each(|axis| axis.seen = None);
        (self.layers, self.shown) = Default::default();
    }

    pub(crate) fn mark_shown(&mut self) {
        self.shown = self.layers.len();
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let Some(first) = self.layers.first() else { return };
        let (frame, mut data) = (Frame::new(&self.axes[..first.dims()], canvas.size()), Canvas::new(canvas.size()));
        // In an order that does not change from frame to frame, and that leaves thin things on top.
        let mut layers: Vec<_> = self.layers.iter().collect();
        layers.sort_by_key(|layer| match layer.style {
            Style::Bars | Style::Surface { .. } => 0,
            Style::Line => 1,
            Style::Arrows(_) => 2,
            Style::Scatter(_) => 3,
        });
        for (Layer { points, style }, colour) in layers.into_iter().zip(COLOURS.into_iter().cycle()) {
            let pixels = || points.all.iter().map(|&point| frame.pixel(point)).collect::<Vec<_>>();
            match style {
                Style::Line => data.line(&pixels(), colour, 1.6),
                Style::Scatter(marker) => data.markers(&pixels(), *marker, colour),
                Style::Bars => bars(&mut data, &pixels(), colour),
                Style::Surface { rows } => surface(&mut data, &frame, &points.all, *rows),
                Style::Arrows(directions) => arrows(&mut data, &frame, &points.all, directions, points.dims, colour),
            }
        }
        frame.trim(&mut data);
        frame.draw(canvas);
        canvas.paste(&data, [0.0; 2]);
    }
}

fn bars(canvas: &mut Canvas, corners: &[Pixel], colour: Colour) {
    let base = corners[corners.len() - 1][1];
    for pair in corners.windows(2) {
        let ([left, top], right) = (pair[0], pair[1][0]);
        let right = if right - left > 4.0 { right - 1.0 } else { right.max(left + 1.0) };
        canvas.polygon(&[[left, base], [left, top], [right, top], [right, base]], colour);
    }
}

/// Facets from the furthest to the nearest, coloured by height.
fn surface(canvas: &mut Canvas, frame: &Frame, points: &[Point], rows: usize) {
    let steps = |extent: usize| {
        let step = extent.div_ceil(MAX_FACETS).max(1);
        (0..extent.saturating_sub(1)).step_by(step).map(move |start| [start, (start + step).min(extent - 1)])
    };
    let corner = |row, column| frame.fractions(points[column * rows + row]);
    let facet = |[top, bottom]: [usize; 2], [left, right]: [usize; 2]| {
        [corner(top, left), corner(bottom, left), corner(bottom, right), corner(top, right)]
    };
    let mut facets: Vec<_> =
        steps(points.len() / rows).flat_map(|across| steps(rows).map(move |down| facet(down, across))).collect();
    facets.sort_by(|a, b| Frame::depth(b[0]).total_cmp(&Frame::depth(a[0])));
    for corners in facets {
        let height = corners.iter().map(|corner| corner[2]).sum::<f64>() / 4.0;
        canvas.polygon(&corners.map(|corner| frame.place(corner)), ColourMap::Viridis.colour(height));
    }
}

/// The longest arrow is about as long as evenly spread points are apart.
fn arrows(canvas: &mut Canvas, frame: &Frame, points: &[Point], directions: &[Point], dims: usize, colour: Colour) {
    let zero = frame.fractions([0.0; 3]);
    let reach = |direction: Point| std::array::from_fn::<_, 3, _>(|dim| frame.fractions(direction)[dim] - zero[dim]);
    let lengths =
        directions.iter().map(|&direction| reach(direction).iter().map(|part| part * part).sum::<f64>().sqrt());
    let Some(Span { high: longest, .. }) = Span::of(lengths) else { return };
    let scale = (points.len() as f64).powf(-1.0 / dims as f64).min(0.2) / longest;
    for (&point, &direction) in points.iter().zip(directions) {
        let (tail, reach) = (frame.fractions(point), reach(direction));
        canvas.arrow(frame.place(tail), frame.place([0, 1, 2].map(|dim| tail[dim] + scale * reach[dim])), colour);
    }
}
