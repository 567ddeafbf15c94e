//! The same elements in other places.

use ferrofire_core::{Array, EdgeRule, Result, Shape, ensure};

use crate::check::RANK;

pub fn tile(input: &Array, repeats: [u32; RANK]) -> Result<Array> {
    if input.is_empty() {
        return Ok(input.clone());
    }
    ensure!(!repeats.contains(&0), Size, "the repeats are {repeats:?}, but none may be 0");
    let source = input.shape();
    let shape = Shape::new(&[0, 1, 2, 3].map(|dim| source[dim].saturating_mul(repeats[dim] as usize)))?;
    let only_broadcasts = (0..RANK).all(|dim| repeats[dim] == 1 || source[dim] == 1);
    if only_broadcasts { input.broadcast_to(shape) } else { input.window(shape, &[], EdgeRule::Wrap) }
}

pub fn moddims(input: &Array, shape: Shape) -> Result<Array> {
    let count = input.len();
    ensure!(shape.len() == count, Size, "dims is {shape}, but in has {count} elements");
    input.reshape(shape)
}
