//! Lines, shapes and text on pixels.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use tiny_skia::{
    FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, PremultipliedColorU8, Stroke, Transform,
};

/// Pixels from the left and from the top.
pub type Pixel = [f32; 2];
pub type Colour = [u8; 3];

pub const INK: Colour = [40, 44, 52];
pub const TEXT_SIZE: f32 = 14.0;
/// Stroking takes more than linear time in a path's crossings.
const POINTS_PER_STROKE: usize = 128;
const MARKER_RADIUS: f32 = 4.0;

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the font is built in"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Point,
    Circle,
    Square,
    Triangle,
    Cross,
    Plus,
    Star,
}

pub struct Canvas(pub Pixmap);

impl Canvas {
    /// Transparent, and at least a pixel each way.
    pub fn new([width, height]: Pixel) -> Self {
        Self(Pixmap::new((width as u32).max(1), (height as u32).max(1)).expect("a window's size is limited"))
    }

    pub fn size(&self) -> Pixel {
        [self.0.width() as f32, self.0.height() as f32]
    }

    pub fn paste(&mut self, other: &Self, [left, top]: Pixel) {
        self.0.draw_pixmap(
            left as i32,
            top as i32,
            other.0.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }

    /// A point that is not finite breaks the line.
    pub fn line(&mut self, points: &[Pixel], colour: Colour, width: f32) {
        for run in points.split(|point| !is_finite(point)) {
            let mut run = run.to_vec();
            run.dedup_by(|next, kept| (next[0] - kept[0]).abs() + (next[1] - kept[1]).abs() < 0.5);
            for start in (0..run.len()).step_by(POINTS_PER_STROKE) {
                self.stroke(through(&run[start..run.len().min(start + POINTS_PER_STROKE + 1)]).finish(), colour, width);
            }
        }
    }

    /// Smoothed edges would leave seams between neighbours.
    pub fn polygon(&mut self, corners: &[Pixel], colour: Colour) {
        if let Some(path) = through(corners).finish() {
            let paint = Paint { anti_alias: false, ..paint(colour) };
            self.0.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    pub fn arrow(&mut self, tail: Pixel, tip: Pixel, colour: Colour) {
        let [x, y] = [0.3 * (tail[0] - tip[0]), 0.3 * (tail[1] - tip[1])];
        let barb = |side: f32| [tip[0] + x - side * y, tip[1] + y + side * x];
        self.line(&[tail, tip], colour, 1.0);
        self.line(&[barb(0.45), tip, barb(-0.45)], colour, 1.0);
    }

    pub fn markers(&mut self, points: &[Pixel], marker: Marker, colour: Colour) {
        const REACH: f32 = MARKER_RADIUS + 2.0;
        const CROSS: &[Pixel] = &[[-1.0, -1.0], [1.0, 1.0], [0.0, 0.0], [-1.0, 1.0], [1.0, -1.0]];
        const PLUS: &[Pixel] = &[[-1.0, 0.0], [1.0, 0.0], [0.0, 0.0], [0.0, -1.0], [0.0, 1.0]];
        let outlines: &[&[Pixel]] = match marker {
            Marker::Point | Marker::Circle => &[],
            Marker::Square => &[&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]]],
            Marker::Triangle => &[&[[0.0, -1.0], [1.0, 0.8], [-1.0, 0.8], [0.0, -1.0]]],
            Marker::Cross => &[CROSS],
            Marker::Plus => &[PLUS],
            Marker::Star => &[CROSS, PLUS],
        };
        let mut stamp = Self::new([2.0 * REACH; 2]);
        for outline in outlines {
            let corners: Vec<_> = outline.iter().map(|corner| corner.map(|at| REACH + at * MARKER_RADIUS)).collect();
            stamp.line(&corners, colour, 1.2);
        }
        match marker {
            Marker::Point => stamp.stroke(PathBuilder::from_circle(REACH, REACH, 1.0), colour, 2.0),
            Marker::Circle => stamp.stroke(PathBuilder::from_circle(REACH, REACH, MARKER_RADIUS), colour, 1.2),
            _ => {}
        }
        // However many points there are, each pixel is stamped once.
        let [width, height] = self.size();
        let mut is_stamped = vec![false; self.0.pixels().len()];
        for [x, y] in points.iter().map(|point| point.map(f32::round)) {
            let is_inside = (0.0..width).contains(&x) && (0.0..height).contains(&y);
            if is_inside && !std::mem::replace(&mut is_stamped[y as usize * width as usize + x as usize], true) {
                self.paste(&stamp, [x - REACH, y - REACH]);
            }
        }
    }

    /// `anchor` is the part of the text's box, from 0 to 1 each way, that lies at `at`.
    pub fn text(&mut self, text: &str, at: Pixel, anchor: Pixel) {
        self.label(text, at, anchor, false);
    }

    /// Centred, and read from below.
    pub fn upright_text(&mut self, text: &str, at: Pixel) {
        self.label(text, at, [0.5; 2], true);
    }

    fn label(&mut self, text: &str, at: Pixel, anchor: Pixel, is_upright: bool) {
        let (font, [width, height]) = (FONT.as_scaled(TEXT_SIZE), self.size());
        let start = [-anchor[0] * text_width(text), font.ascent() - anchor[1] * TEXT_SIZE];
        for (number, letter) in text.chars().enumerate().filter(|(_, letter)| !letter.is_control()) {
            let pen = ab_glyph::point((start[0] + number as f32 * letter_width()).round(), start[1].round());
            let glyph = font.glyph_id(letter).with_scale_and_position(TEXT_SIZE, pen);
            let Some(outline) = (pen.x.abs() < width + height).then(|| font.outline_glyph(glyph)).flatten() else {
                continue;
            };
            let corner = outline.px_bounds().min;
            outline.draw(|along, down, coverage| {
                let (along, down) = (corner.x + along as f32, corner.y + down as f32);
                let [x, y] = if is_upright { [at[0] + down, at[1] - along] } else { [at[0] + along, at[1] + down] };
                if (0.0..width).contains(&x) && (0.0..height).contains(&y) {
                    let pixel = &mut self.0.pixels_mut()[y as usize * width as usize + x as usize];
                    let mix = |old: u8, ink: u8| {
                        (f32::from(old) + (f32::from(ink) - f32::from(old)) * coverage.min(1.0)) as u8
                    };
                    let [red, green, blue] =
                        [mix(pixel.red(), INK[0]), mix(pixel.green(), INK[1]), mix(pixel.blue(), INK[2])];
                    *pixel = PremultipliedColorU8::from_rgba(red, green, blue, mix(pixel.alpha(), u8::MAX))
                        .unwrap_or(*pixel);
                }
            });
        }
    }

    fn stroke(&mut self, path: Option<Path>, colour: Colour, width: f32) {
        if let Some(path) = path {
            let stroke = Stroke { width, line_join: LineJoin::Bevel, ..Stroke::default() };
            self.0.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }
}

pub fn text_width(text: &str) -> f32 {
    text.chars().count() as f32 * letter_width()
}

fn letter_width() -> f32 {
    FONT.as_scaled(TEXT_SIZE).h_advance(FONT.glyph_id('0'))
}

fn is_finite(point: &Pixel) -> bool {
    point.iter().all(|at| at.is_finite())
}

fn through(points: &[Pixel]) -> PathBuilder {
    let mut path = PathBuilder::new();
    points.iter().take(1).for_each(|&[x, y]| path.move_to(x, y));
    points.iter().skip(1).for_each(|&[x, y]| path.line_to(x, y));
    path
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}
