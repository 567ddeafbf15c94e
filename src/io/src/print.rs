//! Arrays as text, in ArrayFire's layout.

use std::fmt::Write;

use ferrofire_core::{Array, Result, Scalar, ensure, error, host};

/// Enough for every digit of the smallest double.
const MAX_PRECISION: i32 = 1100;
/// What C++ streams use when the precision is negative.
const FALLBACK_PRECISION: usize = 6;
/// The sign and digits before the point of the largest double, with room to spare.
const MAX_INTEGER_PART: usize = 320;

/// The name, the dimensions and the values. With `transpose`, a line is a row of a matrix; otherwise a column.
pub fn to_text(name: &[u8], array: &Array, precision: i32, transpose: bool) -> Result<Vec<u8>> {
    ensure!(precision <= MAX_PRECISION, Argument, "precision is {precision}, but the limit is {MAX_PRECISION}");
    let mut text = format!("\n{}\n", array.shape());
    if array.is_empty() {
        text += "<empty>\n";
    } else if transpose {
        write_values(&mut text, &array.rearranged(|layout| layout.permuted(&[1, 0]))?, precision)?;
    } else {
        write_values(&mut text, array, precision)?;
    }
    host::ensure_room(text.len()).map(|()| [name, text.as_bytes()].concat())
}

fn write_values(text: &mut String, array: &Array, precision: i32) -> Result<()> {
    let (shape, dtype) = (array.shape(), array.dtype());
    let (width, decimals) = ((precision + 6).max(0) as usize, precision.try_into().unwrap_or(FALLBACK_PRECISION));
    let block_sizes: Vec<usize> = (1..=shape.rank()).map(|rank| shape[..rank].iter().product()).collect();
    for (element, written) in array.to_bytes()?.chunks(dtype.size()).zip(1..) {
        text.try_reserve(2 * (decimals + MAX_INTEGER_PART))
            .map_err(|_| error!(NoMemory, "no host memory for the text of an array of {shape}"))?;
        _ = write!(text, "{:>width$} ", number(Scalar::from_bytes(dtype, element), decimals));
        text.extend(block_sizes.iter().filter(|&&size| written % size == 0).map(|_| '\n'));
    }
    Ok(())
}

fn number(value: Scalar, decimals: usize) -> String {
    let fixed = |part: f64| if part.is_nan() { "nan".into() } else { format!("{part:.decimals$}") };
    match (value.integer(), value.parts()) {
        (Some(integer), _) => integer.to_string(),
        (None, [real, imaginary]) if value.dtype().is_complex() => format!("({},{})", fixed(real), fixed(imaginary)),
        (None, [real, _]) => fixed(real),
    }
}
