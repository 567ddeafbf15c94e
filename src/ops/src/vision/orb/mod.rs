//! ORB: FAST's corners in a pyramid, ranked by Harris's measure, and described by comparing pairs of pixels.

mod pattern;

use ferrofire_core::DType::{F32, S32, U32};
use ferrofire_core::{Array, ErrorKind, Result, Scalar, Shape, UnaryOp, ensure};

use super::blur::{bell, blur};
use super::points::Points;
use super::{Fast, Features, check_float, check_gray, check_positive, harris, upload};
use crate::data::join;
use crate::expr::{Expr, Formula};
use crate::image::warp::resize;
use crate::interpolation::{Beyond, Method, sample};

/// The side of the patch around a feature.
const PATCH: usize = 31;
/// Half the diagonal of the patch, which must fit however it is turned.
const EDGE: u32 = 22;
/// The `U32` words of a descriptor.
const WORDS: usize = 8;

pub struct Orb {
    /// FAST's.
    pub threshold: f32,
    pub max_features: u32,
    /// How much smaller each level is than the one before.
    pub factor: f32,
    pub levels: u32,
    /// Whether the pixels are smoothed before they are compared.
    pub blurs: bool,
}

impl Orb {
    /// The features, level by level with the strongest first, and a column of bits for each.
    pub fn extract(&self, image: &Array) -> Result<(Features, Array)> {
        self.check(image)?;
        let (device, shape) = (image.device(), image.shape());
        let fast = Fast { threshold: self.threshold, arc_length: 9, only_peaks: true, ratio: 1.0, edge: EDGE };
        let mut columns = Features::zeros(device, 0)?.0.map(|none| vec![none]);
        let mut descriptors = vec![Array::zeros(device, U32, Shape::new(&[WORDS, 0])?)];
        let mut level = image.clone();
        for (scale, quota) in self.plan(shape[0].min(shape[1])) {
            if scale > 1.0 {
                level = resize(&level, [0, 1].map(|dim| (shape[dim] as f32 / scale).round() as i64), Method::Linear)?;
            }
            let corners = fast.corners(&level.expr().cast(F32).done()?)?;
            if corners.is_empty() {
                continue;
            }
            let corners = corners.sorted_by(&Patches::new(&corners)?.scores(&level)?, true)?.take(quota)?;
            let patches = Patches::new(&corners)?;
            let orientations = patches.orientations(&level)?;
            let smooth = if self.blurs { blur(&level, &bell(&level, 9, 2.0)?)? } else { level.clone() };
            descriptors.push(patches.descriptors(&smooth, &orientations)?);

            let in_image = |at: &Array| (at.expr().cast(F32) * f64::from(scale)).unary(UnaryOp::Round).done();
            let size = Array::full(device, Scalar::from_f64(F32, (PATCH as f32 * scale).into()), corners.rows.shape());
            let found =
                [in_image(&corners.columns)?, in_image(&corners.rows)?, patches.scores(&level)?, orientations, size];
            columns.iter_mut().zip(found).for_each(|(column, part)| column.push(part));
        }
        let [x, y, score, orientation, size] = columns.map(|parts| join(0, &parts));
        Ok((Features([x?, y?, score?, orientation?, size?]), join(1, &descriptors)?))
    }

    fn check(&self, image: &Array) -> Result<()> {
        check_gray(image, ErrorKind::Argument)?;
        check_positive("fast_thr", self.threshold)?;
        ensure!(self.max_features > 0, Argument, "max_feat is 0, but must be positive");
        ensure!(self.factor > 1.0, Argument, "scl_fctr is {}, but must be above 1", self.factor);
        ensure!(self.levels > 0, Argument, "levels is 0, but must be positive");
        check_float(image)
    }

    /// How much smaller than the image each level is, and its share of the features, which follows its side.
    fn plan(&self, side: usize) -> impl Iterator<Item = (f32, usize)> {
        let sides = std::iter::successors(Some(side as f32 / self.factor), |side| Some(side / self.factor));
        let levels = sides.take(self.levels as usize).take_while(|&side| side >= PATCH as f32).count().max(1);
        let scale = |level: usize| self.factor.powf(level as f32);
        let first_quota = self.max_features as f32 / (0..levels).map(|level| 1.0 / scale(level)).sum::<f32>();
        (0..levels).scan(self.max_features as usize, move |left, level| {
            let quota =
                if level + 1 == levels { *left } else { ((first_quota / scale(level)).ceil() as usize).min(*left) };
            *left -= quota;
            (quota > 0).then_some((scale(level), quota))
        })
    }
}

/// The surroundings of some corners. The corners lie along dimension 2, which leaves two for the pixels around each.
struct Patches {
    rows: Array,
    columns: Array,
}

impl Patches {
    fn new(corners: &Points) -> Result<Self> {
        let shape = Shape::new(&[1, 1, corners.len()])?;
        Ok(Self { rows: corners.rows.reshape(shape)?, columns: corners.columns.reshape(shape)? })
    }

    fn read(&self, image: &Array, down: &Expr, right: &Expr) -> Expr {
        let at = [(0, down + &self.rows), (1, right + &self.columns)];
        sample(image, &at, Method::Lower, Beyond::Edge).unwrap_or_else(|error| Err(error).into())
    }

    /// How far down and right of its centre each pixel of a square lies.
    fn square(&self, side: usize) -> [Expr; 2] {
        [0, 1].map(|dim| Expr::from(Array::coordinates(self.rows.device(), S32, dim, side)).cast(F32) - side / 2)
    }

    fn column(values: Expr) -> Result<Array> {
        let values = values.cast(F32).done()?;
        values.reshape(values.shape().flat())
    }

    /// Harris's measure over 7 by 7 pixels, in ArrayFire's unit.
    fn scores(&self, image: &Array) -> Result<Array> {
        let [down, right] = &self.square(7);
        let dx = self.read(image, down, &(right + 1)) - self.read(image, down, &(right - 1));
        let dy = self.read(image, &(down + 1), right) - self.read(image, &(down - 1), right);
        let slopes = [dx.done()?, dy.done()?];
        Array::eval_all(&slopes)?;
        Self::column(
            harris::response(&slopes[0].expr(), &slopes[1].expr(), 0.04, |products| products.sum(0..2)) * 1e-12,
        )
    }

    /// The angle from each centre to the centroid of its patch.
    fn orientations(&self, image: &Array) -> Result<Array> {
        let [down, right] = &self.square(PATCH);
        let moment = |arm: &Expr| (self.read(image, down, right) * arm).sum(0..2);
        Self::column(moment(down).atan2(moment(right)))
    }

    /// Whether the first pixel of each pair is the darker, once the pairs are turned with the patch.
    fn descriptors(&self, image: &Array, orientations: &Array) -> Result<Array> {
        let (device, angle) = (image.device(), orientations.reshape(self.rows.shape())?.expr());
        let (sin, cos) = (angle.sin().done()?, angle.cos().done()?);
        Array::eval_all(&[sin.clone(), cos.clone()])?;
        let offsets = |n: usize| Expr::from(upload(device, &[32, WORDS], &pattern::PAIRS.map(|pair| pair[n].into())));
        let [first, second] = [0, 2].map(|n| {
            let (x, y) = (offsets(n), offsets(n + 1));
            let [down, right] = [&x * &sin + &y * &cos, x * &cos - y * &sin].map(|step| step.unary(UnaryOp::Round));
            self.read(image, &down, &right)
        });
        let bits = first.lt(second).cast(U32) << &Array::coordinates(device, S32, 0, 32)?;
        bits.sum(0..1).done()?.reshape(Shape::new(&[WORDS, self.rows.len()])?)
    }
}
