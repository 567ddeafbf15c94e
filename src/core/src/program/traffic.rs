//! Which memory a program touches.

use std::sync::Arc;

use super::{Op, Program};
use crate::graph::Path;
use crate::{Access, Buffer, Layout, MAX_RANK, Shape};

/// Up to so many elements, overlapping loads are counted exactly.
const MAX_MARKED: usize = 1 << 26;

impl Program {
    /// The accesses with which it loads from `buffer`, and `None` for each gather; and the size of their elements.
    fn reads<'a>(&'a self, buffer: &'a Arc<Buffer>) -> impl Iterator<Item = (Option<&'a Access>, usize)> {
        self.steps.iter().filter_map(move |step| {
            let (number, access) = match step.op {
                Op::Load { buffer, access } => (buffer, Some(&self.accesses[access as usize])),
                Op::Gather { buffer, .. } => (buffer, None),
                _ => return None,
            };
            Arc::ptr_eq(&self.buffers[number as usize], buffer).then_some((access, step.dtype.size()))
        })
    }

    /// Whether writing its results to `part` of an array of `shape`, or anywhere in it, could change what it reads.
    pub(crate) fn disturbs(&self, buffer: &Arc<Buffer>, part: Option<&Layout>, shape: Shape) -> bool {
        self.reads(buffer).any(|(read, _)| {
            let Some((read, written)) = read.zip(part.map(Access::from)) else { return true };
            let are_apart = |frame: Shape| {
                let [a, b] =
                    [read, &written].map(|access| Path { space: self.shape, access: access.clone(), frame }.bounds());
                a.zip(b).is_some_and(|(a, b)| a.iter().zip(b).any(|(a, b)| a[1] < b[0] || b[1] < a[0]))
            };
            *read != written && !are_apart(shape) && !are_apart(shape.flat())
        })
    }

    /// Each counts once, however many loads read it.
    pub(super) fn bytes_read(&self) -> usize {
        let is_first = |&(n, buffer): &(usize, _)| !self.buffers[..n].iter().any(|other| Arc::ptr_eq(other, buffer));
        let bytes = |(_, buffer): (usize, &Arc<Buffer>)| {
            let Some((_, size)) = self.reads(buffer).next() else { return 0 };
            let (len, loads) = (buffer.bytes() / size, self.reads(buffer).filter_map(|(access, _)| access));
            let gathered =
                self.reads(buffer).filter(|(access, _)| access.is_none()).count().saturating_mul(self.shape.len());
            let boxes: Vec<_> = loads.filter_map(|access| self.footprint(access)).collect();
            let most = boxes.iter().map(|layout| layout.shape.len()).fold(0, usize::saturating_add);
            let loaded = if boxes.len() > 1 && len <= MAX_MARKED && most <= 16 * MAX_MARKED {
                marked(&boxes, len)
            } else {
                most
            };
            loaded.saturating_add(gathered).min(len) * size
        };
        self.buffers.iter().enumerate().filter(is_first).map(bytes).sum()
    }

    /// The box of a buffer that an access stays in, if it reads anything.
    fn footprint(&self, access: &Access) -> Option<Layout> {
        let (mut extents, mut offset) = ([1; MAX_RANK], access.offset);
        for dim in (0..MAX_RANK).filter(|&dim| access.strides[dim] != 0) {
            extents[dim] = self.shape[dim];
            if let Some(edge) = access.edge(dim) {
                let sources = (0..self.shape[dim]).filter_map(|at| edge.source(at));
                let (first, last) = (sources.clone().min()?, sources.max()?);
                (extents[dim], offset) =
                    (last + 1 - first, offset.wrapping_add_signed(first as isize * access.strides[dim]));
            }
        }
        Some(Layout { shape: Shape::new(&extents).ok()?, strides: access.strides, offset })
    }
}

/// How many of `len` elements some box holds.
fn marked(boxes: &[Layout], len: usize) -> usize {
    fn mark(is_read: &mut [bool], layout: &Layout, rank: usize, at: usize) {
        match rank.checked_sub(1) {
            None => is_read[at] = true,
            Some(0) if layout.strides[0] == 1 => is_read[at..at + layout.shape[0]].fill(true),
            Some(dim) => (0..layout.shape[dim] as isize)
                .for_each(|n| mark(is_read, layout, dim, at.wrapping_add_signed(n * layout.strides[dim]))),
        }
    }
    let mut is_read = vec![false; len];
    boxes.iter().for_each(|layout| mark(&mut is_read, layout, layout.shape.rank(), layout.offset));
    is_read.into_iter().filter(|&is_read| is_read).count()
}
