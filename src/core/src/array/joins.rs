//! Arrays made of parts. Those parts stay apart in the graph, so that each can be read or replaced by itself.

use std::ops::Range;

use super::Array;
use super::expression::record;
use crate::graph::{Kind, Mark, Node, Operands, Path, Recipe, Shared};
use crate::{Access, Layout, MAX_RANK, Result, Shape};

/// A join of more parts than this is written at once.
const MAX_PARTS: usize = 10;

impl Array {
    /// Arrays of one type and device that are not empty, and differ only along `dim`, one after another.
    pub fn join(dim: usize, parts: &[&Self]) -> Result<Self> {
        let (device, dtype) = (parts[0].device(), parts[0].dtype());
        let mut ends: Box<[usize]> = parts.iter().map(|part| part.shape()[dim]).collect();
        (1..ends.len()).for_each(|n| ends[n] = ends[n].saturating_add(ends[n - 1]));
        let shape = parts[0].shape().with(dim, ends[ends.len() - 1])?;
        if parts.len() <= MAX_PARTS {
            let operands = parts.iter().map(|part| part.node()).collect();
            return record(device, dtype, shape, Kind::Join(dim, ends), operands).map(|node| Self::lazy(shape, node));
        }
        let joined = Self::uninitialized(device, dtype, shape)?;
        for (part, &end) in parts.iter().zip(&ends) {
            joined.assign(|whole| whole.slab(dim, end - part.shape()[dim]..end), part)?;
        }
        Ok(joined)
    }
}

/// The same read, from the one part of a lazy join that it stays in.
#[inline]
pub fn shortcut(node: Shared, space: Shape, access: Access) -> (Shared, Access) {
    node.is(Mark::Joined).then(|| within_part(&node, space, &access)).flatten().unwrap_or((node, access))
}

fn within_part(join: &Shared, space: Shape, access: &Access) -> Option<(Shared, Access)> {
    let Recipe { kind: Kind::Join(dim, ends), operands } = join.recipe()? else { return None };
    let path = Path { space, access: access.clone(), frame: join.shape };
    let [first, last] = path.bounds()?[dim].map(|at| ends.partition_point(|&end| end <= at as usize));
    let (part, start) = (&operands[first], first.checked_sub(1).map_or(0, |before| ends[before]));
    let access = path.then(&Access::of_part(part.shape, dim, start)).ok().filter(|_| first == last)??;
    Some(beneath_slice(part, space, access))
}

/// The same read, from what `node` is a lazy slice of, if it is one.
fn beneath_slice(node: &Shared, space: Shape, access: Access) -> (Shared, Access) {
    if let Some(Recipe { kind: Kind::Move(slice), operands }) = node.recipe()
        && slice.edges.is_empty()
        && let Ok(Some(both)) = (Path { space, access: access.clone(), frame: node.shape }).then(&slice)
    {
        return (operands[0].clone(), both);
    }
    (node.clone(), access)
}

/// The join that has `source` in the place of `part`, if that is some planes of an `old` that has no memory to write to.
pub fn with_planes(old: &Shared, part: &Layout, source: &Shared) -> Option<(Kind, Operands)> {
    let whole = old.buffer().is_none().then(|| Layout::packed(old.shape))?;
    let dim = (0..MAX_RANK).find(|&dim| part.shape[dim] != old.shape[dim]).filter(|&dim| old.shape.has_planes(dim))?;
    let (first, extent) = (part.offset / whole.strides[dim] as usize, old.shape[dim]);
    let replaced = first..first + part.shape[dim];
    let slab = (replaced.end <= extent).then(|| whole.slab(dim, replaced.clone()))?;
    if (slab.shape, Access::from(&slab)) != (part.shape, Access::from(part)) {
        return None;
    }
    let Recipe { kind, operands } =
        old.recipe().filter(|recipe| !recipe.kind.is_write() && !matches!(recipe.kind, Kind::Origin(_)))?;
    let (old_ends, old_parts) = match kind {
        Kind::Join(along, ends) if along == dim => (ends, operands),
        _ => ([extent].into(), Operands::from_iter([old.clone()])),
    };
    let kept = |range: Range<usize>| {
        let spans = old_ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end));
        spans.zip(&old_parts).filter_map(move |(span, node)| {
            let own = span.start.max(range.start)..span.end.min(range.end);
            let slice = || {
                let layout = Layout { strides: Access::packed(node.shape).strides, ..whole }
                    .slab(dim, own.start - span.start..own.end - span.start);
                let (node, access) = beneath_slice(node, layout.shape, Access::from(&layout));
                Node::new(node.device, node.dtype, layout.shape, Kind::Move(access), Operands::from_iter([node]))
            };
            (!own.is_empty()).then(|| (own.end, if own == span { node.clone() } else { slice() }))
        })
    };
    let parts = kept(0..replaced.start).chain([(replaced.end, source.clone())]).chain(kept(replaced.end..extent));
    let (ends, operands): (Vec<_>, _) = parts.unzip();
    Some((Kind::Join(dim, ends.into()), operands))
}
