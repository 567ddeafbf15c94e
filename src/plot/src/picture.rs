//! Images, and the maps that colour gray ones.

use ferrofire_core::{Array, DType, Result, ensure};
use ferrofire_ops::expr::Formula;
use ferrofire_ops::{check, data};
use tiny_skia::{ColorU8, FilterQuality, PixmapPaint, Transform};

use crate::canvas::{Canvas, Colour};

#[derive(Clone, Copy)]
pub enum ColourMap {
    Gray,
    Spectrum,
    Colours,
    Red,
    Mood,
    Heat,
    Blue,
    Inferno,
    Magma,
    Plasma,
    Viridis,
}

impl ColourMap {
    /// For a level from 0 to 1.
    pub(crate) fn colour(self, level: f64) -> Colour {
        let level = if level.is_nan() { 0.0 } else { level.clamp(0.0, 1.0) };
        let ramps = |starts: [f64; 3], slope: f64| starts.map(|start| ((level - start) * slope * 255.0).round() as u8);
        let (gradient, at) = match self {
            Self::Gray => return ramps([0.0; 3], 1.0),
            Self::Heat => return ramps([0.0, 1.0 / 3.0, 2.0 / 3.0], 3.0),
            Self::Spectrum => (colorous::TURBO, level),
            Self::Colours => (colorous::SINEBOW, level),
            Self::Red => (colorous::REDS, 1.0 - level),
            Self::Mood => (colorous::COOL, level),
            Self::Blue => (colorous::BLUES, 1.0 - level),
            Self::Inferno => (colorous::INFERNO, level),
            Self::Magma => (colorous::MAGMA, level),
            Self::Plasma => (colorous::PLASMA, level),
            Self::Viridis => (colorous::VIRIDIS, level),
        };
        gradient.eval_continuous(at).into_array()
    }
}

pub struct Picture(Canvas);

impl Picture {
    /// White is 1, or an integer type's greatest value.
    pub fn new(image: &Array, map: ColourMap) -> Result<Self> {
        let (shape, dtype) = (image.shape(), image.dtype());
        check::dtype("in", image, |dtype| !dtype.is_complex(), "real")?;
        let is_image = !shape.is_empty() && matches!(shape[2], 1 | 3 | 4) && shape[3] == 1;
        ensure!(is_image, Size, "in is {shape}, but must be one image of 1, 3 or 4 channels");
        ensure!(
            shape[0].max(shape[1]) <= 1 << 15,
            Size,
            "in is {shape}, but a window shows at most 32768 pixels each way"
        );
        let bits = 8 * dtype.size() as i32 - i32::from(!dtype.is_unsigned());
        let white = if dtype.is_integer() { 2f64.powi(bits) - 1.0 } else { 1.0 };
        let levels =
            (image.expr().cast(DType::F32) * (255.0 / white) + 0.5).clamp(0.0, 255.0).cast(DType::U8).done()?;
        let samples = data::reorder(&levels, [2, 1, 0, 3])?.to_bytes()?;
        let palette: Vec<_> = (0..=255).map(|level| map.colour(f64::from(level) / 255.0)).collect();
        let mut canvas = Canvas::new([shape[1] as f32, shape[0] as f32]);
        for (pixel, samples) in canvas.0.pixels_mut().iter_mut().zip(samples.chunks(shape[2])) {
            let [red, green, blue] = samples.first_chunk().copied().unwrap_or(palette[usize::from(samples[0])]);
            *pixel = ColorU8::from_rgba(red, green, blue, samples.get(3).copied().unwrap_or(u8::MAX)).premultiply();
        }
        Ok(Self(canvas))
    }

    /// As large as fits, in the middle.
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let (own, room) = (self.0.size(), canvas.size());
        let scale = (room[0] / own[0]).min(room[1] / own[1]);
        let [left, top] = [0, 1].map(|way| ((room[way] - scale * own[way]) / 2.0).round());
        let quality = if scale < 1.0 { FilterQuality::Bilinear } else { FilterQuality::Nearest };
        let placement = Transform::from_scale(scale, scale).post_translate(left, top);
        canvas.0.draw_pixmap(0, 0, self.0.0.as_ref(), &PixmapPaint { quality, ..Default::default() }, placement, None);
    }
}
