//! Recognises loads that run across their memory, which devices make by tiles.

use smallvec::SmallVec;

use super::{Op, Program, Step};
use crate::graph::MIN_SIDE;
use crate::{Buffer, MAX_RANK, View};

/// Neighbouring dimensions that step as one, in both the source and the target.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub extent: usize,
    pub from: isize,
    pub to: isize,
}

pub struct Transposition<'a> {
    pub source: &'a Buffer,
    pub offset: usize,
    /// The target's elements are neighbours along this axis,
    pub rows: Axis,
    /// and the source's along this one.
    pub columns: Axis,
    pub batches: [Axis; 2],
}

impl Program {
    /// [`crate::Access::crossing`], if the step is a load.
    pub fn crossing_of(&self, step: &Step) -> Option<[usize; 2]> {
        let Op::Load { access, .. } = step.op else { return None };
        self.accesses[access as usize].crossing(&self.shape)
    }

    /// That of the first load which has one.
    pub fn crossing(&self) -> Option<[usize; 2]> {
        self.steps.iter().find_map(|step| self.crossing_of(step))
    }

    /// What writing the one result to `output` amounts to, if that is a transposition.
    pub fn transposition(&self, output: &View) -> Option<Transposition<'_>> {
        let [Step { op: Op::Load { buffer, access }, .. }] = self.steps[..] else { return None };
        let access = Some(&self.accesses[access as usize]).filter(|access| access.edges.is_empty())?;
        let mut axes = SmallVec::<[Axis; MAX_RANK]>::new();
        for dim in (0..MAX_RANK).filter(|&dim| self.shape[dim] > 1) {
            let axis = Axis { extent: self.shape[dim], from: access.strides[dim], to: output.layout.strides[dim] };
            let continues =
                |last: &Axis| [last.from, last.to].map(|s| s * last.extent as isize) == [axis.from, axis.to];
            match axes.last_mut() {
                Some(last) if continues(last) => last.extent *= axis.extent,
                _ => axes.push(axis),
            }
        }
        let rows = axes.remove(axes.iter().position(|axis| axis.to == 1 && axis.from.abs() > 1)?);
        let columns = axes.remove(axes.iter().position(|axis| axis.from == 1)?);
        let batches = [0, 1].map(|n| axes.get(n).copied().unwrap_or(Axis { extent: 1, from: 0, to: 0 }));
        let (source, offset) = (&*self.buffers[buffer as usize], access.offset);
        (axes.len() <= 2 && rows.extent.min(columns.extent) >= MIN_SIDE).then_some(Transposition {
            source,
            offset,
            rows,
            columns,
            batches,
        })
    }
}
