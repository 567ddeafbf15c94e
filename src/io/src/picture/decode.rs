//! From a file's bytes to pixels.

use std::fmt::Display;
use std::io::Cursor;

use ferrofire_core::{DType, Error, Result, ensure, error};
use image::{ImageDecoder, ImageError, ImageReader};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use super::{Format, Raster, check_pixels, unusual_tiff};

/// With `prefers_gray`, a file that stores its luma apart gives only that.
pub fn decode(bytes: &[u8], format: Format, prefers_gray: bool) -> Result<Raster> {
    ensure!(format != Format::Jpeg || is_whole_jpeg(bytes), Runtime, "it is truncated");
    if format == Format::Tiff
        && let Some(raster) = unusual_tiff::decode(bytes)?
    {
        return Ok(raster);
    }
    if format == Format::Jpeg
        && prefers_gray
        && let Some(raster) = jpeg_luma(bytes)?
    {
        return Ok(raster);
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format.codec());
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(refusal)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    check_pixels(width.into(), height.into())?;
    let dtype = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => DType::U8,
        2 => DType::U16,
        _ => DType::F32,
    };
    let mut samples = blank(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut samples).map_err(refusal)?;
    let raster = Raster { width, height, channels: colour.channel_count().into(), dtype, bytes: samples };
    Ok(if has_palette(bytes, format) { without_idle_channels(raster) } else { raster })
}

/// Luma that is recomputed from the colours is off wherever one of them was clipped.
fn jpeg_luma(bytes: &[u8]) -> Result<Option<Raster>> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let options = options.set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::Luma);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let has_luma = decoder.decode_headers().is_ok() && decoder.input_colorspace() == Some(ColorSpace::YCbCr);
    let Some((width, height)) = decoder.dimensions().filter(|_| has_luma) else { return Ok(None) };
    check_pixels(width as u64, height as u64)?;
    let mut samples = blank(width * height)?;
    decoder.decode_into(&mut samples).map_err(damage)?;
    Ok(Some(Raster { width: width as u32, height: height as u32, channels: 1, dtype: DType::U8, bytes: samples }))
}

/// Zeroed pages cost nothing until they are written, so a file that declares more than it holds is cheap.
fn blank(bytes: usize) -> Result<Vec<u8>> {
    bytemuck::allocation::try_zeroed_vec(bytes)
        .map_err(|()| error!(NoMemory, "no host memory for {bytes} bytes of pixels"))
}

fn refusal(cause: ImageError) -> Error {
    match cause {
        ImageError::Unsupported(cause) => error!(NotSupported, "{cause}"),
        cause => damage(cause),
    }
}

pub fn damage(cause: impl Display) -> Error {
    error!(Runtime, "it is truncated or damaged ({cause})")
}

/// The decoder paints what is missing gray. Segments are skipped by length, since a thumbnail has an end of its own.
fn is_whole_jpeg(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [0xff, 0xda, scans @ ..] => return scans.windows(2).any(|marker| marker == [0xff, 0xd9]),
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return false,
        }
    }
}

fn has_palette(bytes: &[u8], format: Format) -> bool {
    match format {
        Format::Png => bytes.get(25) == Some(&3),
        Format::Bmp => matches!(bytes.get(28), Some(1..=8)),
        other => other == Format::Gif,
    }
}

/// A palette decodes to colour even when it is how the format stores gray.
pub fn without_idle_channels(raster: Raster) -> Raster {
    let pixels = || raster.bytes.chunks_exact(raster.channels);
    if raster.channels < 3 || pixels().any(|pixel| pixel.get(3).is_some_and(|&alpha| alpha != u8::MAX)) {
        return raster;
    }
    let channels = if pixels().all(|pixel| pixel[0] == pixel[1] && pixel[0] == pixel[2]) { 1 } else { 3 };
    Raster { channels, bytes: pixels().flat_map(|pixel| &pixel[..channels]).copied().collect(), ..raster }
}
