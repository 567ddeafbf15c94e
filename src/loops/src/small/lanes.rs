//! The same element of several matrices, as one vector.

use std::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use bytemuck::Pod;

use super::{Group, Stack};

pub const LANES: usize = 8;

pub type Mask = [bool; LANES];

pub trait Real:
    Pod + PartialOrd + From<f32> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const EPSILON: f32;

    fn sqrt(self) -> Self;

    fn abs(self) -> Self;
}

macro_rules! real {
    ($($type:ty),+) => {$(
        impl Real for $type {
            const EPSILON: f32 = <$type>::EPSILON as f32;

            #[inline(always)]
            fn sqrt(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn abs(self) -> Self {
                self.abs()
            }
        }
    )+};
}
real!(f32, f64);

/// Numbers of `P` parts: 1 if they are real, and 2 if complex.
#[derive(Clone, Copy)]
pub struct Lanes<R, const P: usize>(pub [[R; LANES]; P]);

impl<R: Real, const P: usize> Lanes<R, P> {
    #[inline(always)]
    fn from_fn(value: impl Fn(usize, usize) -> R) -> Self {
        let mut parts = [[R::zeroed(); LANES]; P];
        for (part, lanes) in parts.iter_mut().enumerate() {
            for (lane, slot) in lanes.iter_mut().enumerate() {
                *slot = value(part, lane);
            }
        }
        Self(parts)
    }

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self::from_fn(|part, _| if part == 0 { value } else { 0.0 }.into())
    }

    #[inline(always)]
    pub fn from_real(real: Lanes<R, 1>) -> Self {
        Self::from_fn(|part, lane| if part == 0 { real.0[0][lane] } else { R::zeroed() })
    }

    #[inline(always)]
    pub fn select(mask: Mask, chosen: Self, otherwise: Self) -> Self {
        Self::from_fn(|part, lane| if mask[lane] { chosen.0[part][lane] } else { otherwise.0[part][lane] })
    }

    #[inline(always)]
    pub fn real(self) -> Lanes<R, 1> {
        Lanes([self.0[0]])
    }

    #[inline(always)]
    pub fn conj(self) -> Self {
        Self::from_fn(|part, lane| if part == 0 { self.0[0][lane] } else { R::zeroed() - self.0[part][lane] })
    }

    #[inline(always)]
    pub fn times(self, real: Lanes<R, 1>) -> Self {
        Self::from_fn(|part, lane| self.0[part][lane] * real.0[0][lane])
    }

    #[inline(always)]
    pub fn over(self, real: Lanes<R, 1>) -> Self {
        Self::from_fn(|part, lane| self.0[part][lane] / real.0[0][lane])
    }

    /// The sum of the parts' magnitudes.
    #[inline(always)]
    pub fn size(self) -> Lanes<R, 1> {
        let part = |part: usize| Lanes::from_fn(|_, lane| self.0[part][lane].abs());
        if P == 1 { part(0) } else { part(0) + part(1) }
    }

    #[inline(always)]
    pub fn abs_squared(self) -> Lanes<R, 1> {
        (self.conj() * self).real()
    }

    #[inline(always)]
    pub fn abs(self) -> Lanes<R, 1> {
        let size = self.size();
        if P == 1 { size } else { self.over(size.or_one()).abs_squared().sqrt() * size }
    }

    #[inline(always)]
    pub fn is_zero(self) -> Mask {
        let size = self.size();
        mask(|lane| size.0[0][lane] == R::zeroed())
    }

    /// One in the place of zero.
    #[inline(always)]
    pub fn or_one(self) -> Self {
        Self::select(self.is_zero(), Self::splat(1.0), self)
    }
}

impl<R: Real> Lanes<R, 1> {
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self::from_fn(|_, lane| self.0[0][lane].sqrt())
    }

    #[inline(always)]
    pub fn exceeds(self, other: Self) -> Mask {
        mask(|lane| self.0[0][lane] > other.0[0][lane])
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::select(other.exceeds(self), other, self)
    }

    /// -1 where it is negative, else 1.
    #[inline(always)]
    pub fn sign(self) -> Self {
        Self::select(Self::splat(0.0).exceeds(self), Self::splat(-1.0), Self::splat(1.0))
    }
}

#[inline(always)]
pub fn mask(test: impl Fn(usize) -> bool) -> Mask {
    let mut mask = [false; LANES];
    for (lane, slot) in mask.iter_mut().enumerate() {
        *slot = test(lane);
    }
    mask
}

impl<R: Real, const P: usize> Add for Lanes<R, P> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_fn(|part, lane| self.0[part][lane] + other.0[part][lane])
    }
}

impl<R: Real, const P: usize> Sub for Lanes<R, P> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_fn(|part, lane| self.0[part][lane] - other.0[part][lane])
    }
}

impl<R: Real, const P: usize> Neg for Lanes<R, P> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::splat(0.0) - self
    }
}

impl<R: Real, const P: usize> Mul for Lanes<R, P> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let along = self.times(other.real());
        if P == 1 {
            return along;
        }
        let turned =
            Self::from_fn(|part, lane| if part == 0 { R::zeroed() - self.0[1][lane] } else { self.0[0][lane] });
        along + turned.times(Lanes([other.0[1]]))
    }
}

impl<R: Real, const P: usize> Div for Lanes<R, P> {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        if P == 1 {
            return self.over(other.real());
        }
        let unit = other.over(other.size());
        (self * unit.conj()).over(unit.abs_squared() * other.size())
    }
}

/// A matrix in each lane.
pub struct Tile<R, const P: usize> {
    pub cells: Vec<Lanes<R, P>>,
    pub rows: usize,
    pub columns: usize,
}

impl<R: Real, const P: usize> Tile<R, P> {
    pub fn like(&Stack { rows, columns, .. }: &Stack) -> Self {
        Self { cells: vec![Lanes::splat(0.0); rows * columns], rows, columns }
    }

    #[inline(always)]
    pub fn column(&mut self, number: usize) -> &mut [Lanes<R, P>] {
        &mut self.cells[number * self.rows..][..self.rows]
    }

    /// Two columns, the left one first.
    #[inline(always)]
    pub fn pair(&mut self, left: usize, right: usize) -> [&mut [Lanes<R, P>]; 2] {
        let (before, after) = self.cells.split_at_mut(right * self.rows);
        [&mut before[left * self.rows..][..self.rows], &mut after[..self.rows]]
    }

    #[inline(always)]
    pub fn set_identity(&mut self) {
        self.cells.fill(Lanes::splat(0.0));
        (0..self.rows.min(self.columns)).for_each(|k| self[[k, k]] = Lanes::splat(1.0));
    }

    /// Lanes beyond the last matrix repeat it.
    pub fn load(&mut self, group: &Group, stack: &Stack) {
        let len = self.cells.len() * P;
        let elements = group.read::<R>(stack);
        let matrices: [_; LANES] = std::array::from_fn(|lane| &elements[lane.min(group.0.len() - 1) * len..][..len]);
        for (n, lanes) in self.cells.iter_mut().flat_map(|cell| &mut cell.0).enumerate() {
            *lanes = matrices.map(|matrix| matrix[n]);
        }
    }

    pub fn store(&self, group: &mut Group, stack: &Stack) {
        for (lane, matrix) in group.write::<R>(stack).chunks_exact_mut(self.cells.len() * P).take(LANES).enumerate() {
            for (element, cell) in matrix.as_chunks_mut::<P>().0.iter_mut().zip(&self.cells) {
                *element = std::array::from_fn(|part| cell.0[part][lane]);
            }
        }
    }
}

impl<R, const P: usize> Index<[usize; 2]> for Tile<R, P> {
    type Output = Lanes<R, P>;

    #[inline(always)]
    fn index(&self, [row, column]: [usize; 2]) -> &Self::Output {
        &self.cells[row + column * self.rows]
    }
}

impl<R, const P: usize> IndexMut<[usize; 2]> for Tile<R, P> {
    #[inline(always)]
    fn index_mut(&mut self, [row, column]: [usize; 2]) -> &mut Self::Output {
        &mut self.cells[row + column * self.rows]
    }
}
