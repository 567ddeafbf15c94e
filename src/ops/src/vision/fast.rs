//! Rosten and Drummond's FAST (2006): a corner is brighter or darker than a long arc of the ring around it.

use ferrofire_core::DType::U32;
use ferrofire_core::{Array, ErrorKind, Result, ensure};

use super::points::{Interior, Points};
use super::{Features, check_gray, check_positive, check_ratio, working_type};
use crate::expr::{Expr, Formula, Operand, holding};

const RADIUS: usize = 3;
/// How far down each pixel of the ring lies. A quarter turn later is how far right.
const RING: [isize; 16] = [-3, -3, -2, -1, 0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3];

pub struct Fast {
    /// A pixel of the ring must differ from the centre by more.
    pub threshold: f32,
    pub arc_length: u32,
    /// Whether a corner must score higher than its neighbours.
    pub only_peaks: bool,
    /// The most corners, as a share of the pixels.
    pub ratio: f32,
    pub edge: u32,
}

impl Fast {
    /// The corners, row by row.
    pub fn detect(&self, image: &Array) -> Result<Features> {
        let arc_length = self.arc_length;
        check_positive("thr", self.threshold)?;
        ensure!((9..=16).contains(&arc_length), Argument, "arc_length is {arc_length}, but must be from 9 to 16");
        check_ratio(self.ratio)?;
        check_gray(image, ErrorKind::Size)?;
        working_type("in", image)?;

        let corners = self.corners(image)?;
        let most = (image.len() as f32 * self.ratio).ceil() as usize;
        let corners = corners.sorted_by(&corners.rows, false)?.take(most)?;
        Features::corners(&corners.columns, &corners.rows, &self.scores(image, &corners)?)
    }

    /// All of them, column by column.
    pub(super) fn corners(&self, image: &Array) -> Result<Points> {
        let edge = self.edge as usize;
        let inside = Interior::new(image, edge.max(RADIUS), edge.max(RADIUS));

        // Most pixels fail at once: an arc of nine passes the top or the bottom of the ring, and one of its sides.
        let read = |(down, right)| inside.read(image, down, right).cast(holding(image));
        let [bright, dark] = self.classify(&read((0, 0)), &[(-3, 0), (3, 0), (0, -3), (0, 3)].map(read));
        let promises = |[top, bottom, left, right]: [Expr; 4]| (top | bottom) & (left | right);
        let candidates = inside.find(promises(bright) | promises(dark))?;

        let (centre, ring) = ring(image, &candidates)?;
        let [bright, dark] = self.classify(&centre, &ring);
        let corners = candidates.filter(self.has_arc(bright) | self.has_arc(dark))?;
        if !self.only_peaks || corners.is_empty() {
            return Ok(corners);
        }
        let scores = Array::zeros(image.device(), holding(image), image.shape()).copy()?;
        let positions = corners.positions(&scores)?;
        scores.scatter(|_| positions.clone().done(), &self.scores(image, &corners)?)?;
        // These margins are ArrayFire's.
        let is_inside = |at: &Array, dim: usize| at.expr().ge(edge + 2) & at.expr().lt(image.shape()[dim] - edge - 1);
        let score = |n: isize| beside(&scores, &positions, n % 3 - 1, n / 3 - 1);
        let others = (0..9).filter(|&n| n != 4).map(score).reduce(|a, b| a.max(b)).expect("a neighbour");
        corners.filter(score(4).gt(others) & is_inside(&corners.rows, 0) & is_inside(&corners.columns, 1))
    }

    /// Which of `pixels` are brighter than the centre, and which darker.
    fn classify<const N: usize>(&self, centre: &Expr, pixels: &[Expr; N]) -> [[Expr; N]; 2] {
        let (high, low) = (centre + f64::from(self.threshold), centre - f64::from(self.threshold));
        [pixels.each_ref().map(|pixel| pixel.gt(&high)), pixels.each_ref().map(|pixel| pixel.lt(&low))]
    }

    fn has_arc(&self, marks: [Expr; 16]) -> Expr {
        let bits = marks.iter().map(|mark| mark.cast(U32)).reduce(|bits, bit| &bits + &bits + bit).expect("a ring");
        // Twice round the ring; then each step leaves the bits that begin a longer run.
        let steps = [1, 2, 4, self.arc_length as usize - 8];
        steps.into_iter().fold(&bits | &bits << 16, |runs, step| &runs & &runs >> step).ne(0)
    }

    /// By how much in all the brighter pixels of the ring pass the threshold, or the darker if that is more.
    fn scores(&self, image: &Array, corners: &Points) -> Result<Array> {
        let (centre, ring) = ring(image, corners)?;
        let [zero, threshold] = [0.0, self.threshold].map(|value| f64::from(value).beside(&centre));
        let excesses = ring.each_ref().map(|pixel| (pixel - &centre).abs() - &threshold);
        let [bright, dark] = self.classify(&centre, &ring).map(|marks| {
            marks.iter().zip(&excesses).fold(zero.clone(), |total, (mark, excess)| total + mark.select(excess, &zero))
        });
        bright.max(dark).done()
    }
}

/// The pixel at each point, and the ring around it.
fn ring(image: &Array, points: &Points) -> Result<(Expr, [Expr; 16])> {
    let centres = points.positions(image)?;
    let read = |down, right| beside(image, &centres, down, right).cast(holding(image));
    Ok((read(0, 0), std::array::from_fn(|n| read(RING[n], RING[(n + 4) % 16]))))
}

/// The pixels that lie `down` rows and `right` columns from some positions.
fn beside(image: &Array, positions: &Expr, down: isize, right: isize) -> Expr {
    image.gather(|layout| (positions + (down * layout.strides[0] + right * layout.strides[1])).done()).into()
}
