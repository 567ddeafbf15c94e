//! The host's processor as a device. All work is finished when a method returns.

use std::ops::Range;
use std::sync::LazyLock;

use ferrofire_core::device::{
    Comparison, Csr, DeviceInfo, Draw, Factorizations, Fused, Memory, Outlet, Random, Scan, Shortcuts, Slide, Stack,
    Taps,
};
use ferrofire_core::{
    Address, Buffer, DType, Device, DeviceRef, Pool, Program, ReduceOp, Result, Shape, View, ensure, host, trace,
};

use crate::element::Elements;
use crate::parallel::copy;
use crate::{compact, fourier, histogram, info, linear, map, platform, random, reduce, scan, scatter, windows};

pub(crate) struct Cpu {
    info: DeviceInfo,
    pool: Pool,
}

pub fn device() -> DeviceRef {
    static CPU: LazyLock<Cpu> = LazyLock::new(|| Cpu { info: info::describe(), pool: Pool::default() });
    &*CPU
}

/// [`host::ensure_room`], for which the pool makes way.
pub(crate) fn ensure_room(bytes: usize) -> Result<()> {
    device().pool().making_room(device(), || host::ensure_room(bytes))
}

impl Device for Cpu {
    fn factorizations(&'static self, _: DType) -> Option<&'static dyn Factorizations> {
        Some(self)
    }

    fn small_factorizations(&'static self) -> Option<&'static dyn Factorizations> {
        Some(&linear::Small)
    }

    fn shortcuts(&'static self) -> Option<&'static dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Cpu {
    fn compare(&self, slide: &Slide, taps: Taps, comparison: Comparison, output: &Buffer) -> Result<()> {
        windows::compare(slide, taps, comparison, output)
    }

    fn distances(&self, known: &Stack, queries: &Stack, is_squared: bool, output: &Buffer) -> Result<()> {
        linear::distances(known, queries, is_squared, output)
    }

    fn spread(&self, program: &Program, bins: [usize; 3], output: &Buffer) {
        histogram::spread(program, bins, output);
    }

    fn sparse_sum(&self, terms: [&Csr; 2]) -> Result<Option<([Buffer; 3], usize)>> {
        linear::sparse_sum(terms)
    }
}

impl Memory for Cpu {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn pool(&self) -> &Pool {
        &self.pool
    }

    fn activate(&self) -> Result<()> {
        Ok(())
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        let memory = platform::allocate(bytes);
        ensure!(!memory.is_null(), NoMemory, "cannot allocate {bytes} bytes of host memory");
        Ok(Address(memory as usize))
    }

    fn free(&self, address: Address) {
        // SAFETY: the address came from `allocate`, and is freed once.
        unsafe { libc::free(address.0 as *mut _) }
    }

    fn trim(&self) {
        fourier::trim_plans();
    }

    fn upload(&self, target: &Buffer, offset: usize, source: &[u8]) -> Result<()> {
        let _span = trace::transfer("upload", source.len());
        // SAFETY: the caller owns the range that it asks to have written.
        copy(unsafe { Elements::of(target).slice_mut(offset..offset + source.len()) }, source);
        Ok(())
    }

    fn download(&self, target: &mut [u8], source: &Buffer, offset: usize) -> Result<()> {
        let _span = trace::transfer("download", target.len());
        // SAFETY: nothing writes memory while a call reads it.
        copy(target, unsafe { Elements::of(source).slice(offset..offset + target.len()) });
        Ok(())
    }

    fn upload_from(&self, target: &Buffer, len: usize, fill: &mut dyn FnMut(&mut [u8]) -> Result<()>) -> Result<()> {
        // SAFETY: as for `upload`.
        fill(unsafe { Elements::of(target).slice_mut(0..len) })
    }

    fn download_to(&self, source: &Buffer, bytes: Range<usize>, take: &dyn Fn(&[u8]) -> Result<()>) -> Result<()> {
        // SAFETY: as for `download`.
        take(unsafe { Elements::of(source).slice(bytes) })
    }

    fn copy(&self, target: &Buffer, to: usize, source: &Buffer, from: usize, bytes: usize) -> Result<()> {
        // SAFETY: the only range being written does not overlap this one.
        self.upload(target, to, unsafe { Elements::of(source).slice(from..from + bytes) })
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }
}

impl Fused for Cpu {
    fn map(&'static self, program: &Program, outputs: &[View]) -> Result<()> {
        map::map(program, outputs)
    }

    fn reduce(&'static self, program: &Program, dims: Range<usize>, outputs: &[View]) -> Result<()> {
        reduce::reduce(program, dims, outputs)
    }

    fn holds_lines(&self, shape: &Shape, dims: Range<usize>, size: usize) -> bool {
        reduce::holds_lines(shape, dims, size)
    }

    fn histogram(&'static self, program: &Program, rank: usize, bins: usize, output: &Buffer) -> Result<()> {
        histogram::histogram(program, rank, bins, output)
    }

    fn scan(&'static self, program: &Program, scan: Scan, output: &Buffer) -> Result<()> {
        scan::scan(program, scan, output)
    }

    fn compact(&'static self, program: &Program) -> Result<(Buffer, usize)> {
        compact::compact(program)
    }

    fn scatter(&'static self, program: &Program, output: &Buffer) -> Result<()> {
        scatter::scatter(program, output);
        Ok(())
    }

    fn folds_at(&self, _: ReduceOp, dtype: DType, _: usize, _: usize) -> bool {
        dtype != DType::F32
    }

    fn fold_at(&'static self, program: &Program, op: ReduceOp, output: &Buffer, len: usize) -> Result<()> {
        scatter::fold_at(program, op, output, len)
    }
}

impl Random for Cpu {
    fn random(&'static self, draw: Draw, outlet: Outlet) -> Result<()> {
        random::random(draw, outlet.memory());
        Ok(())
    }
}
