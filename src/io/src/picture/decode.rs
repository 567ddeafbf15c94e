//! From a file's bytes to pixels.

use std::fmt::Display;
use std::io::Cursor;

use ferrofire_core::{DType, Error, Result, error, host};
use image::{ImageDecoder, ImageError, ImageReader, Limits};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use super::{Format, Raster, check_pixels, openexr, tagged};

/// With `prefers_gray`, a file that stores its luma apart gives only that.
pub fn decode(bytes: &[u8], format: Format, prefers_gray: bool) -> Result<Raster> {
    host::ensure_room(2 * bytes.len())?;
    let by_format = || match format {
        Format::Tiff => tagged::decode(bytes),
        Format::Exr => openexr::decode(bytes),
        Format::Ico => icon(bytes),
        Format::Bmp if bytes.get(28..34) == Some(&[32, 0, 0, 0, 0, 0]) => four_byte_bitmap(bytes),
        Format::Jpeg if !is_whole_jpeg(bytes) => Err(error!(Runtime, "it is truncated")),
        Format::Jpeg if prefers_gray => jpeg_luma(bytes)?.map_or_else(|| common(bytes, format), Ok),
        _ => common(bytes, format),
    };
    std::panic::catch_unwind(by_format).unwrap_or_else(|_| Err(damage("its decoder gave up")))
}

fn common(bytes: &[u8], format: Format) -> Result<Raster> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format.codec()).into_decoder().map_err(refusal)?;
    let ((width, height), colour, total) = (decoder.dimensions(), decoder.color_type(), decoder.total_bytes());
    check_pixels(width.into(), height.into())?;
    let dtype = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => DType::U8,
        2 => DType::U16,
        _ => DType::F32,
    };
    // No part of an image is much larger than the whole.
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * total + (1 << 20));
    decoder.set_limits(limits).map_err(refusal)?;
    let mut samples = blank(total as usize)?;
    decoder.read_image(&mut samples).map_err(refusal)?;
    let raster = Raster { width, height, channels: colour.channel_count().into(), dtype, bytes: samples };
    Ok(match format {
        _ if has_palette(bytes, format) => without_idle_channels(raster),
        // One transparent level does not make a gray image a colour one.
        Format::Png if bytes[25] == 0 && dtype == DType::U8 => raster.narrowed(1),
        _ => raster,
    })
}

/// The largest image in it.
fn icon(bytes: &[u8]) -> Result<Raster> {
    let directory = ico::IconDir::read(Cursor::new(bytes)).map_err(damage)?;
    let area = |entry: &ico::IconDirEntry| u64::from(entry.width()) * u64::from(entry.height());
    let best = directory.entries().iter().max_by_key(|entry| (area(entry), entry.bits_per_pixel()));
    let entry = best.ok_or_else(|| damage("it holds no image"))?;
    common(if entry.is_png() { entry.data() } else { bytes }, if entry.is_png() { Format::Png } else { Format::Ico })
}

/// The fourth byte is alpha by custom, unless it is the same padding everywhere. The decoder keeps it only under a
/// later header, which has a mask for each channel.
fn four_byte_bitmap(bytes: &[u8]) -> Result<Raster> {
    const MASKS: [[u8; 4]; 4] = [[0, 0, 255, 0], [0, 255, 0, 0], [255, 0, 0, 0], [0, 0, 0, 255]];
    let (header, rest) = bytes.split_first_chunk::<54>().ok_or_else(|| damage("its header is short"))?;
    let mut file = [header, MASKS.as_flattened(), rest].concat();
    let pixels_at = u32::from_le_bytes([file[10], file[11], file[12], file[13]]).saturating_add(16);
    for (at, field) in [(10, pixels_at), (14, 56), (30, 3)] {
        file[at..at + 4].copy_from_slice(&field.to_le_bytes());
    }
    let raster = common(&file, Format::Bmp)?;
    let alphas = || raster.bytes.iter().skip(3).step_by(4);
    let is_padded = [0, u8::MAX].iter().any(|padding| alphas().all(|byte| byte == padding));
    Ok(if is_padded { raster.narrowed(3) } else { raster })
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
pub fn blank(bytes: usize) -> Result<Vec<u8>> {
    // A decoder may hold coefficients that are twice as wide, and a copy of the pixels.
    host::ensure_room(bytes.saturating_mul(4)).and_then(|()| host::zeroed(bytes))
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
        Format::Tga => bytes.get(1) == Some(&1),
        other => other == Format::Gif,
    }
}

/// A palette decodes to colour even when it is how the format stores gray.
pub fn without_idle_channels(raster: Raster) -> Raster {
    let pixels = || raster.bytes.chunks_exact(raster.channels);
    if raster.channels < 3
        || raster.dtype != DType::U8
        || pixels().any(|pixel| pixel.get(3).is_some_and(|&alpha| alpha != u8::MAX))
    {
        return raster;
    }
    let channels = if pixels().all(|pixel| pixel[0] == pixel[1] && pixel[0] == pixel[2]) { 1 } else { 3 };
    raster.narrowed(channels)
}
