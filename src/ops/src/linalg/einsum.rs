//! Sums of products in Einstein's notation. Two operands become one batch of matrix products.

use ferrofire_core::device::Transform::Plain;
use ferrofire_core::{Array, Layout, Result, Shape, ensure};

use super::matmul;
use crate::check::{self, RANK};
use crate::expr::Formula;
use crate::reduce::widened;

/// The extent of each letter.
type Extents = [usize; 128];

/// An array with a letter for each dimension.
struct Term {
    array: Array,
    letters: Vec<u8>,
}

/// Of one operand or two. Integers give the type of their sums.
pub fn einsum(subscripts: &[u8], operands: &[Array]) -> Result<Array> {
    let (inputs, output) = parse(subscripts, operands.len())?;
    let (first, extents) = (&operands[0], measure(&inputs, operands)?);
    check::same_type(("lhs", first), ("rhs", &operands[operands.len() - 1]))?;
    let dtype = if first.dtype().is_float() { first.dtype() } else { widened(first.dtype()) };
    if operands.iter().any(Array::is_empty) {
        return Ok(Array::zeros(first.device(), dtype, shape_of(&output, &extents)?));
    }
    let term = |n: usize| {
        let term = Term { array: operands[n].expr().cast(dtype).done()?, letters: inputs[n].clone() };
        let is_needed =
            |letter: &u8| output.contains(letter) || inputs.get(1 - n).is_some_and(|it| it.contains(letter));
        term.keeping(is_needed, &extents)
    };
    // A product's rows come from its left factor, so with the right one there it needs no transposing.
    let left = usize::from(output.first().is_some_and(|first| !inputs[0].contains(first)));
    let whole =
        if operands.len() == 1 { term(0)? } else { product(&term(left)?, &term(1 - left)?, &output, &extents)? };
    whole.arranged(&output, &extents)
}

/// The letters of each operand, and of the result: after the arrow, or else those that stand once, in order.
fn parse(subscripts: &[u8], count: usize) -> Result<(Vec<Vec<u8>>, Vec<u8>)> {
    let text = String::from_utf8_lossy(subscripts);
    let bare = text.replace(' ', "");
    let (inputs, named) = bare.split_once("->").map_or((&*bare, None), |(inputs, output)| (inputs, Some(output)));
    let inputs: Vec<Vec<u8>> = inputs.split(',').map(Vec::from).collect();
    ensure!(inputs.len() == count, Argument, "subscripts is {text:?}, but must name {count} operands");
    let is_term = |letters: &[u8]| letters.len() <= RANK && letters.iter().all(u8::is_ascii_alphabetic);
    let are_terms = inputs.iter().all(|letters| is_term(letters));
    ensure!(are_terms, Argument, "subscripts is {text:?}, but an operand takes at most {RANK} letters");
    let all = inputs.concat();
    let output = named.map_or_else(|| (b'A'..=b'z').filter(|letter| times(&all, letter) == 1).collect(), Vec::from);
    let is_output = is_term(&output) && output.iter().all(|it| all.contains(it) && times(&output, it) == 1);
    ensure!(
        is_output,
        Argument,
        "subscripts is {text:?}, but the result takes at most {RANK} of the operands' letters, once each"
    );
    Ok((inputs, output))
}

fn times(letters: &[u8], wanted: &u8) -> usize {
    letters.iter().filter(|&letter| letter == wanted).count()
}

fn measure(inputs: &[Vec<u8>], operands: &[Array]) -> Result<Extents> {
    let mut extents = [None; 128];
    for ((letters, operand), name) in inputs.iter().zip(operands).zip(["lhs", "rhs"]) {
        let (shape, text) = (operand.shape(), letters.escape_ascii());
        let is_named = shape[letters.len()..].iter().all(|&extent| extent == 1);
        ensure!(is_named, Size, "{name} is {shape}, but its subscripts are only \"{text}\"");
        for (&letter, &extent) in letters.iter().zip(&*shape) {
            let (known, letter) = (*extents[usize::from(letter)].get_or_insert(extent), char::from(letter));
            ensure!(known == extent, Size, "{name} is {shape} as \"{text}\", but {letter} is also {known}");
        }
    }
    Ok(extents.map(|extent| extent.unwrap_or(1)))
}

fn shape_of(letters: &[u8], extents: &Extents) -> Result<Shape> {
    Shape::new(&letters.iter().map(|&letter| extents[usize::from(letter)]).collect::<Vec<_>>())
}

impl Term {
    fn distinct(&self, is_wanted: impl Fn(&u8) -> bool) -> Vec<u8> {
        let firsts = self.letters.iter().enumerate().filter(|&(n, letter)| !self.letters[..n].contains(letter));
        firsts.map(|(_, &letter)| letter).filter(is_wanted).collect()
    }

    /// With a dimension for each of `letters`. A letter that stood twice runs along a diagonal.
    fn arranged(&self, letters: &[u8], extents: &Extents) -> Result<Array> {
        if letters == self.letters {
            return Ok(self.array.retain());
        }
        let shape = shape_of(letters, extents)?;
        self.array.rearranged(|layout| {
            let strides =
                |n| self.letters.iter().zip(layout.strides).filter(move |&(own, _)| letters.get(n) == Some(own));
            Layout { shape, strides: std::array::from_fn(|n| strides(n).map(|(_, stride)| stride).sum()), ..*layout }
        })
    }

    /// With a dimension for each group of letters.
    fn grouped(&self, groups: [&[u8]; 3], extents: &Extents) -> Result<Array> {
        let lengths = groups.map(|group| group.iter().map(|&letter| extents[usize::from(letter)]).product());
        self.arranged(&groups.concat(), extents)?.reshape(Shape::new(&lengths)?)
    }

    /// Sums over the other letters.
    fn keeping(self, is_needed: impl Fn(&u8) -> bool, extents: &Extents) -> Result<Self> {
        let (summed, letters) = (self.distinct(|letter| !is_needed(letter)), self.distinct(&is_needed));
        if summed.is_empty() {
            return Ok(Self { array: self.arranged(&letters, extents)?, letters });
        }
        let (dtype, terms) = (self.array.dtype(), self.arranged(&[&summed[..], &letters].concat(), extents)?);
        let sums = terms.expr().cast(widened(dtype)).sum(0..summed.len()).cast(dtype).done()?;
        Ok(Self { array: sums.reshape(shape_of(&letters, extents)?)?, letters })
    }
}

fn product(lhs: &Term, rhs: &Term, output: &[u8], extents: &Extents) -> Result<Term> {
    let rows = lhs.distinct(|letter| !rhs.letters.contains(letter));
    let columns = rhs.distinct(|letter| !lhs.letters.contains(letter));
    let [batch, inner] =
        [true, false].map(|stays| lhs.distinct(|it| rhs.letters.contains(it) && output.contains(it) == stays));
    let dtype = lhs.array.dtype();
    let array = if dtype.is_float() && !inner.is_empty() && rows.len() + columns.len() > 0 {
        let (a, b) =
            (lhs.grouped([&rows, &inner, &batch], extents)?, rhs.grouped([&inner, &columns, &batch], extents)?);
        matmul(&a, &b, [Plain; 2])?
    } else {
        let (a, b) =
            (lhs.grouped([&inner, &rows, &batch], extents)?, rhs.grouped([&inner, &columns, &batch], extents)?);
        let spread = |term: &Array, order| term.rearranged(|layout| layout.permuted(order));
        let (a, b) = (spread(&a, &[0, 1, 3, 2])?, spread(&b, &[0, 3, 1, 2])?);
        (a.expr().cast(widened(dtype)) * &b).sum(0..1).cast(dtype).done()?
    };
    let letters = [rows, columns, batch].concat();
    Ok(Term { array: array.reshape(shape_of(&letters, extents)?)?, letters })
}
