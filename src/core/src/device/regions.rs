//! Connected components.

use crate::{Buffer, Result, Shape};

pub trait Regions {
    /// Gives each element of the `B8` mask the number, as `S32`, of the first element of its region.
    ///
    /// Elements that are not zero join their like along the two dimensions of a matrix, and by their corners if
    /// `diagonal`. A zero is a region by itself. Both arrays are packed, with fewer than 2^31 elements.
    fn find_regions(&'static self, mask: &Buffer, shape: Shape, diagonal: bool, firsts: &Buffer) -> Result<()>;
}
