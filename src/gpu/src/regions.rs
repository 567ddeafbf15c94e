//! Connected components.

use ferrofire_core::device::Regions;
use ferrofire_core::{Buffer, Result, Shape};

use crate::Gpu;
use crate::kernel::Source;

static REGIONS: Source = Source { name: "regions", text: include_str!("regions.cl") };

impl Regions for Gpu {
    fn find_regions(&'static self, mask: &Buffer, shape: Shape, diagonal: bool, firsts: &Buffer) -> Result<()> {
        self.groups.fit(|| {
            let parents = Buffer::scratch(self, shape.len() * size_of::<u32>())?;
            (0..3u32).try_for_each(|stage| {
                let mut call = self.kernel(&REGIONS);
                call.arg(mask).arg(&parents).arg(firsts).arg(shape[0] as u32).arg(shape[1] as u32);
                call.arg(shape.len() as u32).arg(u32::from(diagonal)).arg(stage);
                call.launch(shape.len().div_ceil(self.group_size()))
            })
        })
    }
}
