//! From pixels to a file's bytes.

use std::error::Error;
use std::io::{Cursor, Write};

use bytemuck::pod_collect_to_vec as samples;
use ferrofire_core::DType::{F32, U8, U16};
use ferrofire_core::{Result, ensure, error, host};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageBuffer};
use tiff::encoder::{TiffEncoder, colortype};

use super::{Format, Raster};

const JPEG_QUALITY: u8 = 100;

impl Raster {
    /// A format with no alpha drops it, but none drops precision.
    pub fn encode(self, format: Format) -> Result<Vec<u8>> {
        let holds = match self.dtype {
            U16 => matches!(format, Format::Png | Format::Tiff | Format::Pnm | Format::Exr),
            F32 => matches!(format, Format::Tiff | Format::Hdr | Format::Exr),
            _ => true,
        };
        let name = format!("{format:?}").to_uppercase();
        ensure!(holds, Runtime, "{name} cannot hold {} samples, though TIFF can", self.dtype);
        // Encoders convert the pixels, at most to four floats each, and a growing file is copied as it grows.
        let pixels = self.width as usize * self.height as usize;
        let converted =
            if matches!(format, Format::Hdr | Format::Exr) { 16 * pixels } else { self.bytes.len().max(4 * pixels) };
        host::ensure_room(4 * converted)?;
        let mut file = Cursor::new(Vec::new());
        self.write(format, &mut file).map_err(|cause| error!(Runtime, "{cause}"))?;
        Ok(file.into_inner())
    }

    fn write(self, format: Format, file: &mut Cursor<Vec<u8>>) -> Result<(), Box<dyn Error>> {
        let Self { width, height, channels, dtype, .. } = self;
        match format {
            Format::Tiff if (dtype, channels) == (F32, 1) => {
                TiffEncoder::new(file)?.write_image::<colortype::Gray32Float>(width, height, &samples(&self.bytes))?;
            }
            Format::Pnm => {
                let (kind, kept) = if channels == 1 { (5, 1) } else { (6, 3) };
                write!(file, "P{kind}\n{width} {height}\n{}\n", (1u32 << (8 * dtype.size())) - 1)?;
                let pixels = self.bytes.chunks(channels * dtype.size());
                for sample in pixels.flat_map(|pixel| pixel.chunks(dtype.size()).take(kept)) {
                    match *sample {
                        [first, second] => file.write_all(&u16::from_ne_bytes([first, second]).to_be_bytes())?,
                        _ => file.write_all(sample)?,
                    }
                }
            }
            _ => {
                let image = self.into_image().ok_or("the pixels do not fill the image")?;
                let image = match (format, channels) {
                    (Format::Jpeg, 4) => image.into_rgb8().into(),
                    (Format::Gif | Format::Ico, _) => image.into_rgba8().into(),
                    (Format::Exr, 4) => image.into_rgba32f().into(),
                    (Format::Exr | Format::Hdr, _) => image.into_rgb32f().into(),
                    _ => image,
                };
                match format {
                    Format::Jpeg => image.write_with_encoder(JpegEncoder::new_with_quality(file, JPEG_QUALITY))?,
                    _ => image.write_to(file, format.codec())?,
                }
            }
        }
        Ok(())
    }

    fn into_image(self) -> Option<DynamicImage> {
        use DynamicImage::*;
        let Self { width, height, channels, dtype, bytes } = self;
        match (dtype, channels) {
            (U8, 1) => ImageBuffer::from_raw(width, height, bytes).map(ImageLuma8),
            (U8, 3) => ImageBuffer::from_raw(width, height, bytes).map(ImageRgb8),
            (U8, _) => ImageBuffer::from_raw(width, height, bytes).map(ImageRgba8),
            (U16, 1) => ImageBuffer::from_raw(width, height, samples(&bytes)).map(ImageLuma16),
            (U16, 3) => ImageBuffer::from_raw(width, height, samples(&bytes)).map(ImageRgb16),
            (U16, _) => ImageBuffer::from_raw(width, height, samples(&bytes)).map(ImageRgba16),
            (_, 1) => {
                let tripled = samples::<u8, f32>(&bytes).into_iter().flat_map(|gray| [gray; 3]);
                ImageBuffer::from_raw(width, height, tripled.collect()).map(ImageRgb32F)
            }
            (_, 3) => ImageBuffer::from_raw(width, height, samples(&bytes)).map(ImageRgb32F),
            _ => ImageBuffer::from_raw(width, height, samples(&bytes)).map(ImageRgba32F),
        }
    }
}
