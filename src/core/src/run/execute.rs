//! Gives a plan's programs their memory and their numbers, and hands them to the device.

use std::sync::Arc;

use smallvec::SmallVec;

use super::listing::Listing;
use crate::graph::{Kind, Mark, Origin};
use crate::plan::{Entry, Pass, Piece, Plan, Reason, Source, Target};
use crate::{Address, Buffer, DType, DeviceRef, Layout, Program, Result, Scalar, Shape, View};

/// Each node is stored as soon as its pass is queued, so a failure leaves every array with its values.
///
/// Memory is overwritten only if the thread `is_alone`.
pub fn execute(device: DeviceRef, plan: &Plan, listing: &mut Listing, is_alone: bool) -> Result<Option<Program>> {
    plan.repeatable.iter().for_each(|&n| listing.note_computed(n));
    let (mut callers, mut compilations) = (None, Some(device.compilations()));
    for (number, pass) in plan.passes.iter().enumerate() {
        // Where one kernel was new, the next ones mostly are.
        if number > 0 && compilations.take_if(|before| *before != device.compilations()).is_some() {
            device.rehearse(&mut || plan.passes[number..].iter().for_each(|pass| rehearse(device, pass, listing)));
        }
        match pass.target {
            Target::Fresh(ref entries) => {
                let mut buffers = SmallVec::<[Arc<Buffer>; 2]>::new();
                for node in entries.iter().map(|&n| listing.node(n)) {
                    buffers.push(Arc::new(match node.is(Mark::ForHost) {
                        true => Buffer::for_host(device, node.bytes())?,
                        false => Buffer::for_elements(device, node.shape.len(), node.dtype)?,
                    }));
                }
                for piece in &pass.pieces {
                    let buffer =
                        |n: usize| Arc::clone(&buffers[entries.iter().take_while(|&&other| other != n).count()]);
                    let outputs: SmallVec<[View; 2]> =
                        piece.outputs.iter().map(|&(n, layout)| View { buffer: buffer(n), layout }).collect();
                    let program = bind(piece, listing);
                    match (&piece.dims, origin(piece, listing)) {
                        (Some(dims), _) => program.reduce(device, dims.clone(), &outputs, pass.reason)?,
                        (_, Some((origin, inputs))) => program.map_from(origin, &inputs, &outputs, pass.reason)?,
                        _ => program.map(device, &outputs, pass.reason)?,
                    }
                }
                entries.iter().zip(buffers).for_each(|(&n, buffer)| listing.node(n).become_stored(buffer));
                // Its array may have gone while it waited, and then no memory was counted as lost.
                if let Some(n) = pass.pieces[0].origin.filter(|&n| !listing.node(n).is_named()) {
                    device.pool().watch.lose_name(listing.node(n));
                }
            }
            Target::Write { entry, base, is_spare } => {
                let (old, Entry { dtype, shape, .. }) = (listing.buffer(base), &listing.outline[base]);
                let is_free = is_spare && is_alone && old.is_alone();
                let target = match &listing.outline[entry].kind {
                    _ if is_free || old.is_exposed() => Arc::clone(old),
                    Kind::Assign(part) if **part == Layout::packed(*shape) => {
                        Arc::new(Buffer::for_elements(device, shape.len(), *dtype)?)
                    }
                    _ => copied(old, *dtype, *shape)?,
                };
                write(&pass.pieces[0], listing, entry, &target)?;
                listing.node(entry).become_stored(target);
            }
            Target::Caller => callers = Some(bind(&pass.pieces[0], listing)),
        }
        if plan.passes.len() > 1 {
            pass.done.iter().for_each(|&n| listing.release(n));
        }
    }
    Ok(callers)
}

/// A kernel depends on a buffer's size and alignment at most, so those that do not exist yet need no memory.
fn rehearse(device: DeviceRef, pass: &Pass, listing: &Listing) {
    let buffer = |n: usize| {
        let Entry { dtype, shape, .. } = listing.outline[n];
        let bytes = (shape.len() * dtype.size()).next_multiple_of(device.pool().step());
        listing.node(n).buffer().cloned().unwrap_or_else(|| Arc::new(Buffer::borrowed(device, Address(0), bytes)))
    };
    for piece in pass.pieces.iter().filter(|piece| !piece.outputs.is_empty() && !piece.space.is_empty()) {
        let view = |&(n, layout): &(usize, Layout)| {
            let offset = if matches!(pass.target, Target::Write { .. }) { listing.outline.offset(n) } else { 0 };
            View { buffer: buffer(n), layout: Layout { offset: layout.offset.wrapping_add(offset), ..layout } }
        };
        let (program, outputs) = (bind_to(piece, listing, buffer), piece.outputs.iter().map(view).collect::<Vec<_>>());
        _ = match (&piece.dims, origin(piece, listing)) {
            (Some(dims), _) => device.reduce(&program, dims.clone(), &outputs),
            (_, Some((origin, inputs))) => (origin.run)(&inputs, program.outlet(&outputs)),
            _ => device.map(&program, &outputs),
        };
    }
}

/// The primitive that runs a piece, and its inputs.
#[inline]
fn origin<'a>(piece: &Piece, listing: &'a Listing) -> Option<(&'a Origin, Vec<Arc<Buffer>>)> {
    let Entry { kind: Kind::Origin(origin), operands, .. } = &listing.outline[piece.origin?] else { return None };
    Some((origin, operands.iter().map(|&n| Arc::clone(listing.buffer(n))).collect()))
}

#[inline]
fn bind(piece: &Piece, listing: &Listing) -> Program {
    bind_to(piece, listing, |n| Arc::clone(listing.buffer(n)))
}

#[inline]
fn bind_to(piece: &Piece, listing: &Listing, buffer: impl Fn(usize) -> Arc<Buffer>) -> Program {
    let mut program = Program::new(piece.space, piece.code.clone());
    program.buffers.extend(piece.buffers.iter().copied().map(buffer));
    program.scalars.extend(piece.scalars.iter().map(|&source| match source {
        Source::Zero(dtype) => Scalar::from_integer(dtype, 0),
        Source::Entry(n) => match listing.outline[n].kind {
            Kind::Scalar(value) => value,
            _ => unreachable!("a plan is for graphs with their scalars in the same places"),
        },
    }));
    for (access, origin) in &piece.accesses {
        let mut access = access.clone();
        access.offset = access.offset.wrapping_add(origin.map_or(0, |load| listing.outline.offset(load)));
        program.accesses.push(access);
    }
    program
}

/// A buffer with the same packed elements.
pub fn copied(buffer: &Arc<Buffer>, dtype: DType, shape: Shape) -> Result<Arc<Buffer>> {
    let (device, layout) = (buffer.device(), Layout::packed(shape));
    let copy = Arc::new(Buffer::for_elements(device, shape.len(), dtype)?);
    let program = Program::reading(shape, dtype, View { buffer: Arc::clone(buffer), layout });
    program.map(device, &[View { buffer: Arc::clone(&copy), layout }], Reason::Copied).map(|()| copy)
}

fn write(piece: &Piece, listing: &Listing, entry: usize, target: &Arc<Buffer>) -> Result<()> {
    let (device, mut program) = (target.device(), bind(piece, listing));
    let part = piece.outputs.first().map(|&(_, part)| {
        let offset = part.offset.wrapping_add(listing.outline.offset(entry));
        View { buffer: Arc::clone(target), layout: Layout { offset, ..part } }
    });
    if program.disturbs(target, part.as_ref().map(|part| &part.layout), listing.outline[entry].shape) {
        let staged = Program::loading_scratch(device, program.shape, &program)?;
        let layout = Layout::packed(program.shape);
        let outputs: Vec<_> = staged.buffers.iter().map(|buffer| View { buffer: Arc::clone(buffer), layout }).collect();
        program.map(device, &outputs, Reason::Overlapping)?;
        program = staged;
    }
    match part {
        Some(part) => program.map(device, &[part], Reason::Written),
        None => program.scatter(device, target),
    }
}
