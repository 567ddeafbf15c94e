//! Image files, on disk and in memory.

use std::ffi::c_void;
use std::sync::Arc;

use ferrofire_core::error;
use ferrofire_io::picture::{self, Format, Reading};

use crate::af::defines::{af_array, af_err, af_image_format};
use crate::arg::{Enum, Flag, Out, Text, array, meanings};
use crate::call::{answer, entry, produce};
use crate::handle::Table;
use crate::registry;

static ENCODED: Table<Arc<Vec<u8>>> = Table::new(7, "an image from af_save_image_memory");

meanings! {
    af_image_format as Result<Format, &'static str>, else NotSupported;
    AF_FIF_BMP => Ok(Format::Bmp),
    AF_FIF_ICO => Ok(Format::Ico),
    AF_FIF_JPEG => Ok(Format::Jpeg),
    AF_FIF_JNG => Err("JNG"),
    AF_FIF_PNG => Ok(Format::Png),
    AF_FIF_PPM => Ok(Format::Pnm),
    AF_FIF_PPMRAW => Ok(Format::Pnm),
    AF_FIF_TIFF => Ok(Format::Tiff),
    AF_FIF_PSD => Err("PSD"),
    AF_FIF_HDR => Ok(Format::Hdr),
    AF_FIF_EXR => Ok(Format::Exr),
    AF_FIF_JP2 => Err("JPEG 2000"),
    AF_FIF_RAW => Err("camera raw"),
}

/// An image file as f32, unscaled: gray, or RGB and alpha if it has any. The content decides the format.
///
/// PNG, JPEG, BMP, TIFF, PNM, GIF, TGA, ICO, HDR and EXR are built in. Any other format gives `AF_ERR_NOT_SUPPORTED`,
/// and so does a feature that their decoders lack, which the message names. A gray palette is a gray image, and gray
/// with alpha is RGBA. EXIF orientation is ignored. A truncated file is an error, and so is an image of more than 2^30
/// pixels.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_load_image(out: Out<af_array>, filename: Text, isColor: Flag) -> af_err {
    let reading = if isColor.get() { Reading::Colour } else { Reading::Gray };
    produce("af_load_image", out, || picture::load(registry::device()?, &filename.path("filename")?, reading))
}

/// An image file with its own type and channels.
#[unsafe(no_mangle)]
pub extern "C" fn af_load_image_native(out: Out<af_array>, filename: Text) -> af_err {
    produce("af_load_image_native", out, || {
        picture::load(registry::device()?, &filename.path("filename")?, Reading::Native)
    })
}

/// Saves 8 bits a channel, in the extension's format. The greatest element tells whether white is 1, 255 or 65535.
/// Values beyond black and white are clamped, and a format with no alpha drops it.
#[unsafe(no_mangle)]
pub extern "C" fn af_save_image(filename: Text, r#in: af_array) -> af_err {
    entry("af_save_image", || picture::save(&filename.path("filename")?, || picture::quantized(&array("in", r#in)?)))
}

/// Saves u8, u16 or f32 samples as they are, if the extension's format can hold them.
#[unsafe(no_mangle)]
pub extern "C" fn af_save_image_native(filename: Text, r#in: af_array) -> af_err {
    entry("af_save_image_native", || {
        picture::save(&filename.path("filename")?, || picture::native(&array("in", r#in)?))
    })
}

/// `af_save_image` to memory. `ptr` gets a handle, to be ended with `af_delete_image_memory`. It is not FreeImage's
/// `FIMEMORY *`, and only such a handle can be loaded.
#[unsafe(no_mangle)]
pub extern "C" fn af_save_image_memory(ptr: Out<*mut c_void>, r#in: af_array, format: Enum<af_image_format>) -> af_err {
    answer("af_save_image_memory", ptr, || {
        let format =
            format.get("format")?.map_err(|name| error!(NotSupported, "format is {name}, which is not supported"))?;
        Ok(ENCODED.insert(picture::quantized(&array("in", r#in)?)?.encode(format)?.into()))
    })
}

/// What `af_save_image_memory` saved, as f32 with its own channels.
#[unsafe(no_mangle)]
pub extern "C" fn af_load_image_memory(out: Out<af_array>, ptr: *const c_void) -> af_err {
    produce("af_load_image_memory", out, || {
        picture::read(registry::device()?, &ENCODED.get("ptr", ptr.cast_mut())?, None, Reading::Float)
    })
}

/// Frees what `af_save_image_memory` saved.
#[unsafe(no_mangle)]
pub extern "C" fn af_delete_image_memory(ptr: *mut c_void) -> af_err {
    entry("af_delete_image_memory", || ENCODED.remove("ptr", ptr).map(drop))
}

/// Always true: the codecs are built in.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_image_io_available(out: Out<bool>) -> af_err {
    answer("af_is_image_io_available", out, || Ok(true))
}
