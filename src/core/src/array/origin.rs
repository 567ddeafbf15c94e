//! Primitives that wait a moment, so that the arithmetic on their results can run inside their kernels.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Array;
use crate::device::Outlet;
use crate::graph::{Kind, Node, Origin, Shared};
use crate::run::{self, Watch};
use crate::{Buffer, DType, DeviceRef, Layout, Result, Shape, View};

/// A result of over this share of the device's memory is made at once, so that its own call hears if there is no room.
const LARGEST_SHARE: usize = 16;

impl Array {
    /// Whether a result of so many bytes is worth a wait. A client's manager would notice one.
    pub fn may_wait(device: DeviceRef, bytes: usize) -> bool {
        Watch::is_large(bytes)
            && device.maps_in_primitives()
            && bytes <= device.info().memory / LARGEST_SHARE
            && device.pool().manager.get().is_none()
    }

    /// The packed elements that `primitive` makes of the inputs' memory: at once, unless it [may wait](Self::may_wait).
    pub fn originate<const N: usize>(
        name: &'static str,
        (device, dtype, shape): (DeviceRef, DType, Shape),
        inputs: [&Self; N],
        primitive: impl Fn([View; N], Outlet) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Self> {
        let parts = inputs.into_iter().map(Self::stored_snapshot).collect::<Result<SmallVec<[_; 2]>>>()?;
        let layouts: [Layout; N] = std::array::from_fn(|n| parts[n].1);
        let run = move |buffers: &[Arc<Buffer>], outlet: Outlet| {
            primitive(std::array::from_fn(|n| View { buffer: Arc::clone(&buffers[n]), layout: layouts[n] }), outlet)
        };
        let buffers: [_; N] = std::array::from_fn(|n| Arc::clone(parts[n].0.buffer().expect("it was just stored")));
        if !Self::may_wait(device, shape.len() * dtype.size()) || buffers.iter().any(|buffer| buffer.is_exposed()) {
            return Self::generate(device, dtype, shape, |output| run(&buffers, Outlet::Memory(output)));
        }
        let bytes_read = inputs.iter().map(|input| input.bytes()).collect();
        let kind = Kind::Origin(Arc::new(Origin { name, bytes_read, run: Box::new(run) }));
        let node = Node::new(device, dtype, shape, kind, parts.into_iter().map(|(node, _)| node).collect());
        run::defer_origin(&node).map(|()| Self::lazy(shape, node).promised())
    }

    /// A snapshot whose node is stored, even if another thread writes to the array meanwhile.
    fn stored_snapshot(&self) -> Result<(Shared, Layout)> {
        loop {
            self.stored()?;
            let (node, layout) = self.snapshot();
            if node.buffer().is_some() {
                return Ok((node, layout));
            }
        }
    }
}
