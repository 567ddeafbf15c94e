//! cuFFT.

use std::ffi::c_int;
use std::ptr::null_mut;

use ferrofire_core::device::{Fft, FftKind, Place, Plans};
use ferrofire_core::{Buffer, Result};
use ferrofire_gpu::{Driver, FftLibrary};

use super::{Vendor, at, invoke};
use crate::driver::Cuda;

const ALLOC_FAILED: c_int = 2;

pub struct Cufft {
    vendor: &'static Vendor,
    plans: Plans<Fft, Plan>,
}

/// It owns no workspace: each run borrows one from the pool.
struct Plan {
    vendor: &'static Vendor,
    handle: c_int,
    workspace: usize,
}

impl Cufft {
    pub fn open(cuda: &'static Cuda) -> Option<Self> {
        let vendor = Vendor::new(cuda, cuda.installed.cufft()?, ALLOC_FAILED);
        Some(Self { vendor: Box::leak(Box::new(vendor)), plans: Plans::new() })
    }

    pub fn trim(&self) {
        self.plans.trim();
    }
}

/// Its `cufftType`, and the function that runs it.
fn flavour(fft: Fft) -> (c_int, &'static str) {
    match (fft.kind, fft.dtype.is_double()) {
        (FftKind::FromReal, false) => (0x2a, "cufftExecR2C"),
        (FftKind::FromReal, true) => (0x6a, "cufftExecD2Z"),
        (FftKind::ToReal, false) => (0x2c, "cufftExecC2R"),
        (FftKind::ToReal, true) => (0x6c, "cufftExecZ2D"),
        (_, false) => (0x29, "cufftExecC2C"),
        (_, true) => (0x69, "cufftExecZ2Z"),
    }
}

impl Plan {
    fn new(vendor: &'static Vendor, fft: Fft) -> Result<Self> {
        // cuFFT names the slowest dimension first.
        let mut lengths: Vec<i64> = fft.lengths.iter().rev().filter(|&&len| len > 1).map(|&len| len as i64).collect();
        let (packed, unused) = (null_mut::<i64>(), 1i64);
        // SAFETY: the types are those of cufft.h. Without embeddings, the strides and distances are ignored.
        vendor.cuda.with_stream(|stream| unsafe {
            let mut handle: c_int = 0;
            invoke!(*vendor, "cufftCreate"; &raw mut handle)?;
            let mut plan = Self { vendor, handle, workspace: 0 };
            invoke!(*vendor, "cufftSetAutoAllocation"; handle, 0 as c_int)?;
            invoke!(*vendor, "cufftMakePlanMany64"; handle, lengths.len() as c_int, lengths.as_mut_ptr(),
                packed, unused, unused, packed, unused, unused, flavour(fft).0, fft.batches as i64, &raw mut plan.workspace)?;
            invoke!(*vendor, "cufftSetStream"; handle, stream)?;
            Ok(plan)
        })
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        // This fails only once the context is lost, and the plan with it.
        _ = self.vendor.cuda.synchronize().and_then(|()| {
            // SAFETY: the plan is destroyed once, after its work has finished.
            self.vendor.with_handle(|_| unsafe { invoke!(*self.vendor, "cufftDestroy"; self.handle) })
        });
    }
}

impl FftLibrary for Cufft {
    fn fft(&self, fft: Fft, input: Place, output: Place) -> Result<()> {
        let (vendor, name, device) = (self.vendor, flavour(fft).1, output.buffer.device());
        // One complex plan runs in both directions.
        let key = if fft.is_real() { fft } else { Fft { kind: FftKind::Forward, ..fft } };
        let plan = self.plans.get(key, fft.lengths.iter().sum::<usize>() * fft.dtype.size(), || {
            // A plan's own tables come from the driver, whose memory the pool may be keeping idle.
            Plan::new(vendor, key).or_else(|_| {
                device.pool().clear(device);
                Plan::new(vendor, key)
            })
        })?;
        let workspace = Buffer::scratch(device, plan.workspace)?;
        let address =
            |place: Place, is_real| at(place.buffer, place.offset, if is_real { fft.dtype.real() } else { fft.dtype });
        let (from, to) = (address(input, fft.kind == FftKind::FromReal), address(output, fft.kind == FftKind::ToReal));
        let direction: c_int = if fft.is_inverse() { 1 } else { -1 };
        // SAFETY: the types are those of cufft.h, and the arrays lie in their buffers. The lock keeps other threads
        // from changing the plan's workspace meanwhile.
        vendor.with_handle(|_| unsafe {
            if plan.workspace > 0 {
                invoke!(*vendor, "cufftSetWorkArea"; plan.handle, workspace.address().0)?;
            }
            match fft.is_real() {
                true => invoke!(*vendor, name; plan.handle, from, to),
                false => invoke!(*vendor, name; plan.handle, from, to, direction),
            }
        })
    }
}
