//! TIFF and BigTIFF files.

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Error, Result, ensure, error};
use hayro_ccitt::{DecodeSettings, EncodingMode};
use tiff_reader::{Ifd, OpenOptions, RasterLayout, TiffError, TiffFile};

use super::decode::{blank, damage, without_idle_channels};
use super::{Raster, check_pixels};

const BLACK_IS_ZERO: u16 = 1;
const PALETTE: u16 = 3;
const UNSIGNED: u16 = 1;
const T4_OPTIONS: u16 = 292;
/// By sample format, from 1.
const TYPES: [&[DType]; 3] = [&[U8, U16, U32, U64], &[S8, S16, S32, S64], &[F16, F32, F64]];

/// The first page.
pub fn decode(bytes: &[u8]) -> Result<Raster> {
    let options = OpenOptions { block_cache_bytes: 0, decode_output_bytes: isize::MAX as usize, ..Default::default() };
    let file = TiffFile::from_bytes_with_options(bytes.to_vec(), options).map_err(refusal)?;
    let page = file.ifd(0).map_err(refusal)?;
    let (width, height) = (page.width(), page.height());
    check_pixels(width.into(), height.into())?;
    let [across, down] = tile(page);
    check_pixels(across.into(), down.into())?;
    if let 2..=4 = page.compression() {
        return fax(bytes, page);
    }
    let stored = page.raster_layout().map_err(refusal)?;
    // Signed and floating samples are measurements, whichever of them the file calls white.
    let is_coded = stored.sample_format == UNSIGNED || page.photometric_interpretation() > Some(PALETTE);
    let RasterLayout { samples_per_pixel: channels, bytes_per_sample: size, sample_format, .. } =
        if is_coded { page.decoded_raster_layout().map_err(refusal)? } else { stored };
    let dtype = TYPES[usize::from(sample_format) - 1].iter().find(|dtype| dtype.size() == size);
    let dtype = *dtype.ok_or_else(|| error!(NotSupported, "its samples of {size} bytes are not supported"))?;
    let pixels = (width as usize * height as usize).max(across as usize * down as usize);
    blank(pixels * channels * size)?;
    let samples =
        if is_coded { file.read_decoded_image_bytes(0) } else { file.read_image_bytes(0) }.map_err(refusal)?;
    let raster = Raster { width, height, channels, dtype, bytes: samples };
    if page.photometric_interpretation() != Some(PALETTE) {
        return Ok(raster);
    }
    // A palette has 16 bits a colour, but every reader shows 8.
    let high_bytes =
        |wide: &[u8]| wide.as_chunks().0.iter().map(|&pair| (u16::from_ne_bytes(pair) >> 8) as u8).collect();
    let bytes = if dtype == U16 { high_bytes(&raster.bytes) } else { raster.bytes };
    Ok(without_idle_channels(Raster { width, height, channels, dtype: U8, bytes }))
}

/// The sides of the pieces that are compressed apart. A strip is a tile as wide as the image.
fn tile(page: &Ifd) -> [u32; 2] {
    [page.tile_width().unwrap_or(page.width()), page.tile_height().unwrap_or(page.rows_per_strip().min(page.height()))]
}

fn fax(bytes: &[u8], page: &Ifd) -> Result<Raster> {
    /// Paints the runs of a tile's rows.
    struct Painter<'a> {
        rows: std::slice::ChunksMut<'a, u8>,
        left: usize,
        columns: u32,
        shades: [u8; 2],
    }
    impl hayro_ccitt::Decoder for Painter<'_> {
        fn push_row(&mut self, changes: &[u32]) {
            let Some(row) = self.rows.next().map(|row| &mut row[self.left..]) else { return };
            let mut start = 0;
            for (&end, &shade) in changes.iter().chain([&self.columns]).zip(self.shades.iter().cycle()) {
                let end = row.len().min(end as usize).max(start);
                row[std::mem::replace(&mut start, end)..end].fill(shade);
            }
        }
    }

    let (width, height, [columns, rows]) = (page.width(), page.height(), tile(page));
    ensure!(width.min(height).min(columns).min(rows) > 0, Runtime, "it has no pixels");
    let is_two_dimensional = page.tag(T4_OPTIONS).and_then(|tag| tag.value.as_u32()).is_some_and(|bits| bits & 1 == 1);
    let encoding = match page.compression() {
        4 => EncodingMode::Group4,
        3 if is_two_dimensional => EncodingMode::Group3_2D,
        _ => EncodingMode::Group3_1D,
    };
    let shades = if page.photometric_interpretation() == Some(BLACK_IS_ZERO) { [0, u8::MAX] } else { [u8::MAX, 0] };
    let (starts, lengths) =
        (page.tile_offsets().or(page.strip_offsets()), page.tile_byte_counts().or(page.strip_byte_counts()));
    let mut pieces = starts.into_iter().flatten().zip(lengths.into_iter().flatten());
    let mut samples = blank(width as usize * height as usize)?;
    for band in samples.chunks_mut(width as usize * rows as usize) {
        for left in (0..width as usize).step_by(columns as usize) {
            let piece = pieces.next().and_then(|(start, len)| bytes.get(start as usize..)?.get(..len as usize));
            let mut piece = piece.ok_or_else(|| damage("a strip is missing"))?.to_vec();
            piece.iter_mut().filter(|_| page.fill_order() == 2).for_each(|byte| *byte = byte.reverse_bits());
            let settings = DecodeSettings {
                columns,
                rows: (band.len() / width as usize) as u32,
                end_of_block: page.compression() == 4,
                end_of_line: page.compression() == 3,
                rows_are_byte_aligned: page.compression() == 2,
                encoding,
                strict: false,
                cancel: None,
            };
            let mut painter = Painter { rows: band.chunks_mut(width as usize), left, columns, shades };
            hayro_ccitt::decode(&piece, &mut painter, &settings).map_err(damage)?;
            ensure!(painter.rows.next().is_none(), Runtime, "it is truncated");
        }
    }
    Ok(Raster { width, height, channels: 1, dtype: U8, bytes: samples })
}

fn refusal(cause: TiffError) -> Error {
    let text = cause.to_string();
    match cause {
        TiffError::DecodeOutputAllocationFailed { .. } => error!(NoMemory, "{text}"),
        // The decoder has no one variant for the features that it lacks.
        _ if ["unsupported", "not supported", "require"].iter().any(|words| text.contains(words)) => {
            error!(NotSupported, "{text}")
        }
        _ => damage(text),
    }
}
