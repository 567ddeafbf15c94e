//! NumPy's files of one array. Element `[i, j]` is the same on both sides.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ferrofire_core::DType::{self, B8};
use ferrofire_core::{Array, DeviceRef, Result, Shape, ensure, error};
use ferrofire_ops::check::RANK;
use ferrofire_ops::expr::Formula;
use npyz::{Endianness, NpyHeader, Order, TypeStr, WriteOptions, WriterBuilder};

use crate::file::{Target, read_elements, unreadable};

/// NumPy's own limit.
const LONGEST_HEADER: u64 = 10_000;

pub fn save(path: &Path, array: &Array) -> Result<()> {
    let array = if array.dtype() == B8 { array.expr().ne(0).done()? } else { array.clone() };
    let (shape, dtype) = (array.shape(), npyz::DType::Plain(type_string(array.dtype())));
    let rank = shape.iter().rposition(|&extent| extent != 1).map_or(1, |last| last + 1);
    let extents: Vec<_> = shape[..rank].iter().map(|&extent| extent as u64).collect();
    let header = WriteOptions::new_header_only().dtype(dtype).shape(&extents).order(Order::Fortran);
    Target::open(path)?.save(|empty| {
        empty.attempt(|file| header.clone().writer(file).write_header_only().map(drop))?;
        empty.write_elements(&array)
    })
}

pub fn load(path: &Path, device: DeviceRef) -> Result<Array> {
    let (mut start, failure) = (Vec::new(), |cause| unreadable(path, &cause));
    let file = File::open(path).map_err(failure)?;
    (&file).take(LONGEST_HEADER).read_to_end(&mut start).map_err(failure)?;
    let mut rest = &start[..];
    let header = read_header(&mut rest).map_err(|cause| error!(Argument, "filename is {path:?}, which {cause}"))?;

    let (given, extents) = (header.dtype(), header.shape());
    let known = DType::ALL.into_iter().find_map(|dtype| match (&given, type_string(dtype)) {
        (npyz::DType::Plain(theirs), ours)
            if (theirs.type_char(), theirs.size_field()) == (ours.type_char(), ours.size_field()) =>
        {
            Some((dtype, theirs.endianness() != Endianness::of_machine()))
        }
        _ => None,
    });
    let (dtype, is_swapped) =
        known.ok_or_else(|| error!(Type, "{path:?} holds {}, which no af_dtype matches", given.descr()))?;
    ensure!(extents.len() <= RANK, Size, "{path:?} has {} dimensions, but the most is {RANK}", extents.len());
    let bytes = extents.iter().fold(dtype.size() as u64, |bytes, &extent| bytes.saturating_mul(extent));
    let held = file.metadata().map_err(failure)?.len().saturating_sub((start.len() - rest.len()) as u64);
    ensure!(bytes <= held, Argument, "filename is {path:?}, which is cut short: it has {held} of its {bytes} bytes");

    let mut order: Vec<_> = (0..extents.len()).collect();
    if header.order() == Order::C {
        order.reverse();
    }
    let shape = Shape::new(&order.iter().map(|&dim| extents[dim] as usize).collect::<Vec<_>>())?;
    let mut elements = rest.chain(&file);
    let stored = read_elements(device, dtype, shape, |piece| {
        elements.read_exact(piece).map_err(failure)?;
        if is_swapped {
            piece.chunks_exact_mut(dtype.real().size()).for_each(<[u8]>::reverse);
        }
        Ok(())
    })?;
    if order.is_sorted() { Ok(stored) } else { stored.rearranged(|layout| layout.permuted(&order))?.copy() }
}

/// Or why there is none.
fn read_header(start: &mut &[u8]) -> std::result::Result<NpyHeader, String> {
    let text = match start.strip_prefix(b"\x93NUMPY") {
        Some([1, _, _, _, text @ ..] | [2 | 3, _, _, _, 0, 0, text @ ..]) => text,
        _ => return Err("is no .npy file of versions 1 to 3".into()),
    };
    // The parser's time doubles with each level of nesting, and a plain array has one dictionary and one tuple.
    let text = &text[..text.len().min(u16::from_le_bytes([start[8], start[9]]).into())];
    if text.iter().filter(|byte| b"{[(".contains(byte)).count() > 2 {
        return Err("holds records, not numbers".into());
    }
    // It multiplies the extents unchecked.
    let mut numbers =
        text.split(|byte| !byte.is_ascii_digit()).filter_map(|digits| str::from_utf8(digits).ok()?.parse::<u64>().ok());
    if numbers.try_fold(1u64, |product, number| product.checked_mul(number.max(1))).is_none() {
        return Err("has more elements than can be counted".into());
    }
    NpyHeader::from_reader(start).map_err(|cause| format!("has a damaged header: {cause}"))
}

fn type_string(dtype: DType) -> TypeStr {
    let kind = match dtype {
        B8 => 'b',
        _ if dtype.is_complex() => 'c',
        _ if dtype.is_float() => 'f',
        _ if dtype.is_unsigned() => 'u',
        _ => 'i',
    };
    let order = if dtype.size() == 1 { Endianness::Irrelevant } else { Endianness::of_machine() };
    format!("{}{kind}{}", order.to_str(), dtype.size()).parse().expect("one of NumPy's types")
}
