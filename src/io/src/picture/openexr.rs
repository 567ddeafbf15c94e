//! OpenEXR files.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};
use ferrofire_core::{DType, Error, Result, error};

use super::decode::{blank, damage};
use super::{Raster, check_pixels};

/// The first layer: its colours, else its luminance, else its only channel; and its alpha.
pub fn decode(bytes: &[u8]) -> Result<Raster> {
    for header in MetaData::read_from_buffered(bytes, false).map_err(refusal)?.headers {
        check_pixels(header.layer_size.width() as u64, header.layer_size.height() as u64)?;
        blank(header.layer_size.area().saturating_mul(header.channels.bytes_per_pixel))?;
    }
    let wanted = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = wanted.all_attributes().non_parallel().from_buffered(Cursor::new(bytes)).map_err(refusal)?.layer_data;
    let all = &layer.channel_data.list;
    let named = |name: &str| all.iter().find(|channel| channel.name == *name);
    let colours =
        [&["R", "G", "B"][..], &["Y"]].into_iter().find_map(|names| names.iter().copied().map(named).collect());
    let mut channels: Vec<_> = colours.or_else(|| (all.len() == 1).then(|| vec![&all[0]])).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|channel| channel.name.to_string()).collect();
        error!(NotSupported, "its channels are {names:?}, which are neither R, G and B, nor Y")
    })?;
    channels.extend(named("A").filter(|_| all.len() > 1));
    let mut samples = blank(layer.size.area() * channels.len() * size_of::<f32>())?;
    for (n, channel) in channels.iter().enumerate() {
        let places = samples.as_chunks_mut().0.iter_mut().skip(n).step_by(channels.len());
        places.zip(channel.sample_data.values_as_f32()).for_each(|(place, value)| *place = value.to_ne_bytes());
    }
    let [width, height] = [layer.size.width(), layer.size.height()].map(|side| side as u32);
    Ok(Raster { width, height, channels: channels.len(), dtype: DType::F32, bytes: samples })
}

fn refusal(cause: exr::error::Error) -> Error {
    match cause {
        exr::error::Error::NotSupported(feature) => error!(NotSupported, "it uses {feature}, which is not supported"),
        cause => damage(cause),
    }
}
