//! The TIFF files that the `image` crate refuses: a palette, gray with alpha, and gray in a signed or wide type.

use std::io::Cursor;

use ferrofire_core::{DType, Result, ensure};
use tiff::ColorType::{Gray, Multiband};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::decode::{damage, without_idle_channels};
use super::{Raster, check_pixels};

const SIGNED_SAMPLES: u32 = 2;
const PALETTE: u32 = 3;
/// The directory entry that says "palette" in each byte order, and where its value's low byte lies.
const PALETTE_ENTRIES: [(&[u8], usize); 2] =
    [(&[6, 1, 3, 0, 1, 0, 0, 0, 3, 0], 8), (&[1, 6, 0, 3, 0, 0, 0, 1, 0, 3], 9)];

/// `None` for any other.
pub fn decode(bytes: &[u8]) -> Result<Option<Raster>> {
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions().map_err(damage)?;
    check_pixels(width.into(), height.into())?;
    if decoder.get_tag_u32(Tag::PhotometricInterpretation).is_ok_and(|meaning| meaning == PALETTE) {
        let start = decoder.ifd_pointer().map_or(0, |directory| directory.0 as usize);
        return as_gray(bytes, start).map(|gray| through_palette(open(&gray)?, width, height)).transpose();
    }
    let is_signed = decoder.get_tag_u32(Tag::SampleFormat).is_ok_and(|format| format == SIGNED_SAMPLES);
    let channels = match decoder.colortype() {
        Ok(Gray(bits)) if bits >= 32 || is_signed => 1,
        Ok(Multiband { bit_depth: 8.., num_samples: 2 }) => 2,
        _ => return Ok(None),
    };
    let mut samples = decoder.read_image().map_err(damage)?;
    let dtype = match samples {
        DecodingResult::U8(_) => DType::U8,
        DecodingResult::I8(_) => DType::S8,
        DecodingResult::U16(_) => DType::U16,
        DecodingResult::I16(_) => DType::S16,
        DecodingResult::U32(_) => DType::U32,
        DecodingResult::I32(_) => DType::S32,
        DecodingResult::F32(_) => DType::F32,
        DecodingResult::F64(_) => DType::F64,
        _ => return Ok(None),
    };
    let bytes = samples.as_buffer(0).as_bytes().to_vec();
    let is_interleaved = bytes.len() == width as usize * height as usize * channels * dtype.size();
    Ok(is_interleaved.then_some(Raster { width, height, channels, dtype, bytes }))
}

fn open(bytes: &[u8]) -> Result<Decoder<Cursor<&[u8]>>> {
    Ok(Decoder::new(Cursor::new(bytes)).map_err(damage)?.with_limits(Limits::unlimited()))
}

/// The decoder reads a palette's indices only if it is told that they are gray levels.
fn as_gray(bytes: &[u8], directory: usize) -> Option<Vec<u8>> {
    let (entry, value) = PALETTE_ENTRIES[usize::from(bytes.starts_with(b"MM"))];
    let at = directory + bytes.get(directory..)?.windows(entry.len()).position(|found| found == entry)? + value;
    Some([&bytes[..at], &[1], &bytes[at + 1..]].concat())
}

fn through_palette(mut decoder: Decoder<Cursor<&[u8]>>, width: u32, height: u32) -> Result<Raster> {
    let (palette, colour) =
        (decoder.get_tag_u16_vec(Tag::ColorMap).map_err(damage)?, decoder.colortype().map_err(damage)?);
    let bits = usize::from(colour.bit_depth());
    ensure!(
        matches!(colour, Gray(1 | 2 | 4 | 8)) && palette.len() == 3 << bits,
        NotSupported,
        "its palette is not of 1 to 8 bits"
    );
    let (mut indices, mut bytes) = (decoder.read_image().map_err(damage)?, Vec::new());
    for row in indices.as_buffer(0).as_bytes().chunks((width as usize * bits).div_ceil(8)) {
        for at in (0..width as usize).map(|column| column * bits) {
            let index = usize::from(row[at / 8] << (at % 8) >> (8 - bits));
            bytes.extend([0, 1, 2].map(|channel| (palette[channel << bits | index] >> 8) as u8));
        }
    }
    Ok(without_idle_channels(Raster { width, height, channels: 3, dtype: DType::U8, bytes }))
}
