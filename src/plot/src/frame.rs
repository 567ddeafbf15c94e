//! A chart's axes on a canvas: where a point falls, and the grid and labels around the data.

use crate::axis::{Axis, Span};
use crate::canvas::{Canvas, Colour, INK, Pixel, TEXT_SIZE, text_width};
use crate::layer::Point;

const GRID: Colour = [222, 225, 230];
const GAP: f32 = 6.0;
/// Where the x, y and z axes of a 3-D chart point, rightwards and upwards. Its lowest x and y are nearest.
const DIRECTIONS: [Pixel; 3] = [[0.58, 0.17], [-0.42, 0.23], [0.0, 0.6]];
/// Further outside the axes than this many times their length, a point is drawn nearer.
const FAR: f64 = 1e3;

pub struct Frame<'a> {
    axes: &'a [Axis],
    spans: [Span; 3],
    /// The pixel of the low limits, and how far each axis reaches from there.
    origin: Pixel,
    reaches: [Pixel; 3],
}

impl<'a> Frame<'a> {
    /// For two or three axes.
    pub fn new(axes: &'a [Axis], [width, height]: Pixel) -> Self {
        let spans = [0, 1, 2].map(|dim| axes.get(dim).map_or(Span { low: 0.0, high: 1.0 }, Axis::span));
        let line = TEXT_SIZE + GAP;
        let left = widest_label(&axes[axes.len() - 1]) + line + 2.0 * GAP;
        let (width, height) = (width - left - 2.0 * line, height - 3.0 * line);
        let (origin, reaches) = match axes.len() {
            2 => ([left, height + line - GAP], [[width, 0.0], [0.0, -height], [0.0; 2]]),
            _ => {
                let (used, origin) = (width.min(1.5 * height), left + width / 2.0);
                let reaches = DIRECTIONS.map(|[right, up]| [right * used, -up * height]);
                ([origin - (reaches[0][0] + reaches[1][0]) / 2.0, height + line], reaches)
            }
        };
        Self {
            axes,
            spans,
            origin: origin.map(|at| at.floor() + 0.5),
            reaches: reaches.map(|reach| reach.map(f32::floor)),
        }
    }

    /// From 0 to 1 within the limits.
    pub fn fractions(&self, point: Point) -> Point {
        [0, 1, 2].map(|dim| self.spans[dim].fraction(point[dim]))
    }

    pub fn place(&self, fractions: Point) -> Pixel {
        let tame = fractions.map(|at| if at.is_finite() { at.clamp(-FAR, FAR) as f32 } else { f32::NAN });
        [0, 1].map(|way| self.origin[way] + (0..3).map(|dim| tame[dim] * self.reaches[dim][way]).sum::<f32>())
    }

    pub fn pixel(&self, point: Point) -> Pixel {
        self.place(self.fractions(point))
    }

    /// Greater for what is further from the eye.
    pub fn depth(fractions: Point) -> f64 {
        -f64::from(DIRECTIONS[1][0]) * fractions[0] + f64::from(DIRECTIONS[0][0]) * fractions[1]
    }

    /// Hides what was drawn outside a 2-D chart's limits.
    pub fn trim(&self, canvas: &mut Canvas) {
        if self.axes.len() == 2 {
            let ([left, top], [right, bottom]) = (self.place([0.0, 1.0, 0.0]), self.place([1.0, 0.0, 0.0]));
            let width = canvas.0.width() as usize;
            for (y, row) in canvas.0.data_mut().chunks_mut(4 * width).enumerate() {
                let kept =
                    if (top - 2.0..bottom + 2.0).contains(&(y as f32)) { [left - 1.0, right + 2.0] } else { [0.0; 2] };
                let [start, end] = kept.map(|x| 4 * (x as usize).min(width));
                row[..start].fill(0);
                row[end..].fill(0);
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let is_solid = self.axes.len() == 3;
        let mut line = |points: &[Point], colour| {
            canvas.line(&points.iter().map(|&point| self.place(point)).collect::<Vec<_>>(), colour, 1.0);
        };
        // A grid line starts on its axis, and in 3-D goes on along the wall behind.
        let course = |dim, at: f64| match (dim, f64::from(u8::from(is_solid))) {
            (0, wall) => [[at, 0.0, 0.0], [at, 1.0, 0.0], [at, 1.0, wall]],
            (1, wall) => [[0.0, at, 0.0], [1.0, at, 0.0], [1.0, at, wall]],
            _ => [[0.0, 1.0, at], [1.0, 1.0, at], [1.0, 0.0, at]],
        };
        for (dim, axis) in self.axes.iter().enumerate() {
            axis.ticks().iter().map(|tick| tick.0).chain([0.0, 1.0]).for_each(|at| line(&course(dim, at), GRID));
        }
        (0..self.axes.len()).for_each(|dim| line(&[course(dim, 0.0)[0], course(dim, 1.0)[0]], INK));
        for (dim, axis) in self.axes.iter().enumerate() {
            // Which way the labels stand off from the axis.
            let away: Pixel = match (dim, is_solid) {
                (0, false) => [0.0, 1.0],
                (0, true) => [0.9, 1.0],
                (1, true) => [-0.9, 1.0],
                _ => [-1.0, 0.0],
            };
            let beside = |at, distance: Pixel| {
                let foot = self.place(course(dim, at)[0]);
                [0, 1].map(|way| foot[way] + away[way] * distance[way])
            };
            let (anchor, widest, ticks) = (away.map(|way| (1.0 - way) / 2.0), widest_label(axis), axis.ticks());
            let room = [0, 1].map(|way| self.reaches[dim][way].abs() / ticks.len() as f32);
            let every = ((widest + GAP) / room[0]).min(TEXT_SIZE / room[1]).ceil().clamp(1.0, 9.0);
            for (at, label) in ticks.iter().step_by(every as usize) {
                canvas.text(label, beside(*at, [GAP; 2]), anchor);
            }
            match away[1] {
                0.0 => canvas.upright_text(&axis.title, beside(0.5, [widest + TEXT_SIZE + GAP, 0.0])),
                _ => canvas.text(&axis.title, beside(0.5, [widest + GAP, TEXT_SIZE + 2.0 * GAP]), anchor),
            }
        }
    }
}

fn widest_label(axis: &Axis) -> f32 {
    axis.ticks().iter().map(|(_, label)| text_width(label)).fold(0.0, f32::max)
}
