//! Image files, as arrays of rows by columns by channels.

mod decode;
mod encode;
mod format;
mod openexr;
mod tagged;

use std::path::Path;
use std::{fs, io};

use ferrofire_core::DType::{self, F32, U8, U16};
use ferrofire_core::{Array, DeviceRef, Error, ReduceOp, Result, Shape, ensure, error};
use ferrofire_ops::expr::Formula;
use ferrofire_ops::{check, data};
pub use format::Format;

/// A gigapixel, several times the largest photographs.
const MAX_PIXELS: u64 = 1 << 30;
const LUMA_WEIGHTS: [f64; 3] = [0.2989, 0.5870, 0.1140];

/// Pixels on the host: channels side by side, rows from the top, samples in the host's byte order.
pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub channels: usize,
    pub dtype: DType,
    pub bytes: Vec<u8>,
}

impl Raster {
    /// With only the first `channels` of each pixel.
    fn narrowed(mut self, channels: usize) -> Self {
        let (old, new) = (self.channels * self.dtype.size(), channels * self.dtype.size());
        let pixels = self.bytes.len() / old;
        (0..pixels).for_each(|n| self.bytes.copy_within(n * old..n * old + new, n * new));
        self.bytes.truncate(pixels * new);
        Self { channels, ..self }
    }
}

/// How a file's samples become an array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// One f32 channel.
    Gray,
    /// Three f32 channels, and alpha if there is any.
    Colour,
    /// The file's channels in f32.
    Float,
    /// The file's channels and type.
    Native,
}

pub fn load(device: DeviceRef, path: &Path, reading: Reading) -> Result<Array> {
    let named = Format::of_path(path);
    let bytes = fs::read(path).map_err(|cause| {
        if cause.kind() == io::ErrorKind::OutOfMemory {
            return error!(NoMemory, "no host memory for its bytes");
        }
        // ArrayFire looks at the extension first.
        named.clone().err().map_or(error!(Runtime, "{cause}"), |refusal| error!(NotSupported, "{cause}, and {refusal}"))
    });
    bytes.and_then(|bytes| read(device, &bytes, named.ok(), reading)).map_err(|cause| about(path, "loaded", &cause))
}

/// `named` matters only for a format that has no signature.
pub fn read(device: DeviceRef, bytes: &[u8], named: Option<Format>, reading: Reading) -> Result<Array> {
    let format = Format::of_content(bytes, named)?;
    let Raster { width, height, channels, dtype, bytes } = decode::decode(bytes, format, reading == Reading::Gray)?;
    let interleaved =
        Array::from_bytes(device, dtype, Shape::new(&[channels, width as usize, height as usize])?, &bytes)?;
    let planes = data::reorder(&interleaved, [2, 1, 0, 3])?;
    let some = |first, count| planes.view(|all| all.sliced(all.shape.shortened(2, count), &[0, 0, first], &[1; 3]));
    let plane = |channel| some(channel, 1);
    let planes = match (reading, channels) {
        (Reading::Gray, 1 | 2) => plane(0)?,
        (Reading::Gray, _) => {
            let weighted = |channel| plane(channel).map(|plane| plane.expr().cast(F32) * LUMA_WEIGHTS[channel]);
            (weighted(0)? + weighted(1)? + weighted(2)?).done()?
        }
        (Reading::Colour, 1) => data::tile(&planes, [1, 1, 3, 1])?,
        (_, 2) => data::join(2, &[plane(0)?, plane(0)?, plane(0)?, plane(1)?])?,
        (Reading::Colour, 5..) => some(0, 4)?,
        _ => planes,
    };
    planes.expr().cast(if reading == Reading::Native { dtype } else { F32 }).done()?.copy()
}

/// Eight bits a sample. The greatest element tells whether white is 1, 255 or 65535.
pub fn quantized(image: &Array) -> Result<Raster> {
    check::dtype("in", image, |dtype| !dtype.is_complex(), "real")?;
    check_shape(image)?;
    let values = image.expr().cast(F32);
    let scaled = match values.reduce(ReduceOp::Max, 0..3).done()?.first()?.parts()[0] {
        ..=1.0 => values * 255.0,
        256.0..65536.0 => values / 257.0,
        _ => values,
    };
    native(&scaled.clamp(0.0, 255.0).cast(U8).done()?)
}

/// The samples as they are.
pub fn native(image: &Array) -> Result<Raster> {
    check_shape(image)?;
    check::dtype("in", image, |dtype| matches!(dtype, U8 | U16 | F32), "u8, u16 or f32")?;
    let (shape, bytes) = (image.shape(), data::reorder(image, [2, 1, 0, 3])?.to_bytes()?);
    Ok(Raster { width: shape[1] as u32, height: shape[0] as u32, channels: shape[2], dtype: image.dtype(), bytes })
}

pub fn save(path: &Path, raster: impl FnOnce() -> Result<Raster>) -> Result<()> {
    let format = Format::of_path(path).map_err(|cause| about(path, "saved", &cause))?;
    let encoded = raster()?.encode(format);
    let written = encoded.and_then(|bytes| fs::write(path, bytes).map_err(|cause| error!(Runtime, "{cause}")));
    written.map_err(|cause| about(path, "saved", &cause))
}

fn check_shape(image: &Array) -> Result<()> {
    let shape = image.shape();
    let is_image = !shape.is_empty() && matches!(shape[2], 1 | 3 | 4) && shape[3] == 1;
    ensure!(is_image, Size, "in is {shape}, but must be one image of 1, 3 or 4 channels");
    check_pixels(shape[1] as u64, shape[0] as u64)
}

fn check_pixels(width: u64, height: u64) -> Result<()> {
    ensure!(
        width.saturating_mul(height) <= MAX_PIXELS,
        Size,
        "the image is {width} by {height} pixels, but the limit is 2^30 in all"
    );
    Ok(())
}

fn about(path: &Path, action: &str, cause: &Error) -> Error {
    Error::new(cause.kind(), format!("filename is {path:?}, which cannot be {action}: {cause}"))
}
