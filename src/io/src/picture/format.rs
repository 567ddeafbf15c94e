//! The formats, and how a file's name or content tells them.

use std::path::Path;

use ferrofire_core::{Result, error};
use image::ImageFormat;

const SUPPORTED: &str = "PNG, JPEG, BMP, TIFF, PNM, GIF, TGA, ICO, HDR and EXR are";
/// Formats that users meet and the `image` crate cannot name: where the signature lies, the signature, the name.
const FOREIGN: [(usize, &[u8], &str); 5] = [
    (0, b"8BPS", "PSD"),
    (0, b"\x8bJNG", "JNG"),
    (4, b"jP  ", "JPEG 2000"),
    (4, b"ftypheic", "HEIC"),
    (4, b"JXL ", "JPEG XL"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
    Bmp,
    Tiff,
    Pnm,
    Gif,
    Tga,
    Ico,
    Hdr,
    Exr,
}

const CODECS: [(Format, ImageFormat); 10] = [
    (Format::Png, ImageFormat::Png),
    (Format::Jpeg, ImageFormat::Jpeg),
    (Format::Bmp, ImageFormat::Bmp),
    (Format::Tiff, ImageFormat::Tiff),
    (Format::Pnm, ImageFormat::Pnm),
    (Format::Gif, ImageFormat::Gif),
    (Format::Tga, ImageFormat::Tga),
    (Format::Ico, ImageFormat::Ico),
    (Format::Hdr, ImageFormat::Hdr),
    (Format::Exr, ImageFormat::OpenExr),
];

impl Format {
    pub(super) fn of_path(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let known = ImageFormat::from_extension(extension).and_then(Self::of_codec);
        known.ok_or_else(|| error!(NotSupported, "the extension {extension:?} is not supported ({SUPPORTED})"))
    }

    pub(super) fn of_content(bytes: &[u8], named: Option<Self>) -> Result<Self> {
        let refusal = |name: &str| error!(NotSupported, "its format is {name}, which is not supported ({SUPPORTED})");
        let holds = |at: usize, signature: &[u8]| bytes.get(at..at + signature.len()) == Some(signature);
        if let Some((.., name)) = FOREIGN.iter().find(|(at, signature, _)| holds(*at, signature)) {
            return Err(refusal(name));
        }
        if holds(0, b"II+\0") || holds(0, b"MM\0+") {
            return Ok(Self::Tiff);
        }
        // A TGA file has no signature, and can begin as an icon does.
        let guess =
            image::guess_format(bytes).ok().filter(|&codec| codec != ImageFormat::Ico || named != Some(Self::Tga));
        match (guess, named) {
            (Some(codec), _) => Self::of_codec(codec).ok_or_else(|| refusal(&format!("{codec:?}"))),
            _ if bytes.is_empty() => Err(error!(Runtime, "it is empty")),
            (_, Some(Self::Tga)) => Ok(Self::Tga),
            (_, Some(_)) => Err(error!(Runtime, "it is not an image")),
            (_, None) => Err(error!(NotSupported, "it is not an image of a supported format ({SUPPORTED})")),
        }
    }

    fn of_codec(codec: ImageFormat) -> Option<Self> {
        CODECS.iter().find(|(_, known)| *known == codec).map(|&(format, _)| format)
    }

    pub(super) fn codec(self) -> ImageFormat {
        CODECS[self as usize].1
    }
}
