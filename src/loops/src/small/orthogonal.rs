//! Householder's QR, and singular values by one-sided Jacobi rotations (Hestenes, 1958).

use super::lanes::{Lanes, Mask, Real, Tile, mask};

/// Several times as many as it takes.
const SWEEPS: usize = 40;

#[inline(always)]
fn dot<R: Real, const P: usize>(x: &[Lanes<R, P>], y: &[Lanes<R, P>]) -> Lanes<R, P> {
    let mut sum = Lanes::splat(0.0);
    for (&x, &y) in x.iter().zip(y) {
        sum = sum + x.conj() * y;
    }
    sum
}

#[inline(always)]
fn largest<R: Real, const P: usize>(x: &[Lanes<R, P>]) -> Lanes<R, 1> {
    let mut largest = Lanes::splat(0.0);
    for value in x {
        largest = largest.max(value.size());
    }
    largest
}

/// Multiplies `x` by `1 - tau v v^H`, with a one in the place of `v`'s head.
#[inline(always)]
fn reflect<R: Real, const P: usize>(v: &[Lanes<R, P>], tau: Lanes<R, P>, x: &mut [Lanes<R, P>]) {
    let along = tau * (x[0] + dot(&v[1..], &x[1..]));
    x[0] = x[0] - along;
    for (x, &v) in x[1..].iter_mut().zip(&v[1..]) {
        *x = *x - v * along;
    }
}

#[inline(always)]
pub fn qr<R: Real, const P: usize>(a: &mut Tile<R, P>, taus: &mut [Lanes<R, P>]) {
    for (k, tau) in taus.iter_mut().enumerate() {
        let x = &mut a.column(k)[k..];
        let (head, scale, mut squares) = (x[0], largest(x).or_one(), Lanes::splat(0.0));
        for value in &*x {
            squares = squares + value.over(scale).abs_squared();
        }
        let is_done = (largest(&x[1..]) + (head - head.conj()).size()).is_zero();
        let beta = -(head.real().sign() * squares.sqrt() * scale);
        let gap = (head - Lanes::from_real(beta)).or_one();
        for value in &mut x[1..] {
            *value = *value / gap;
        }
        x[0] = Lanes::select(is_done, head, Lanes::from_real(beta));
        *tau = Lanes::select(is_done, Lanes::splat(0.0), -gap.over(beta));
        for j in k + 1..a.columns {
            let [v, x] = a.pair(k, j);
            reflect(&v[k..], tau.conj(), &mut x[k..]);
        }
    }
}

#[inline(always)]
pub fn apply_q<R: Real, const P: usize>(qr: &mut Tile<R, P>, taus: &[Lanes<R, P>], adjoint: bool, b: &mut Tile<R, P>) {
    for step in 0..taus.len() {
        let (k, tau) =
            if adjoint { (step, taus[step].conj()) } else { (taus.len() - 1 - step, taus[taus.len() - 1 - step]) };
        for j in 0..b.columns {
            reflect(&qr.column(k)[k..], tau, &mut b.column(j)[k..]);
        }
    }
}

/// Makes two columns of `a` orthogonal, and returns whether any lane needed it.
#[inline(always)]
fn rotate<R: Real, const P: usize>(a: &mut Tile<R, P>, v: Option<&mut Tile<R, P>>, p: usize, q: usize) -> bool {
    let ([x, y], one) = (a.pair(p, q), Lanes::<R, 1>::splat(1.0));
    let (xx, yy, xy) = (dot(x, x).real(), dot(y, y).real(), dot(x, y));
    let (size, floor) = (xy.abs(), Lanes::splat(R::EPSILON * R::EPSILON));
    let tolerance = Lanes::splat(2.0 * R::EPSILON) * xx.sqrt() * yy.sqrt();
    let tests = [size.exceeds(tolerance), xx.sqrt().exceeds(floor), yy.sqrt().exceeds(floor)];
    let turns = mask(|lane| tests[0][lane] & tests[1][lane] & tests[2][lane]);
    if !turns.contains(&true) {
        return false;
    }
    let (half, reach) = ((yy - xx) * Lanes::splat(0.5), xx + yy);
    let radius = ((half / reach).abs_squared() + (size / reach).abs_squared()).sqrt() * reach;
    let tangent = Lanes::select(turns, xy.over(half + half.sign() * radius), Lanes::splat(0.0));
    let cosine = one / (one + tangent.abs_squared()).sqrt();
    let sine = tangent.times(cosine);
    for [x, y] in std::iter::once([x, y]).chain(v.map(|v| v.pair(p, q))) {
        for (x, y) in x.iter_mut().zip(y) {
            (*x, *y) = (x.times(cosine) - sine.conj() * *y, y.times(cosine) + sine * *x);
        }
    }
    true
}

#[inline(always)]
fn exchange<R: Real, const P: usize>(a: &mut Tile<R, P>, lanes: Mask, p: usize, q: usize) {
    let [x, y] = a.pair(p, q);
    for (x, y) in x.iter_mut().zip(y) {
        (*x, *y) = (Lanes::select(lanes, *y, *x), Lanes::select(lanes, *x, *y));
    }
}

/// Leaves `u` times the values in `a`, up to a scale.
#[inline(always)]
pub fn singular_values<R: Real, const P: usize>(
    a: &mut Tile<R, P>,
    values: &mut [Lanes<R, 1>],
    mut v: Option<&mut Tile<R, P>>,
) {
    let (scale, n) = (largest(&a.cells).or_one(), a.columns);
    for value in &mut a.cells {
        *value = value.over(scale);
    }
    for _ in 0..SWEEPS {
        let mut turned = false;
        for q in 1..n {
            for p in 0..q {
                turned |= rotate(a, v.as_deref_mut(), p, q);
            }
        }
        if !turned {
            break;
        }
    }
    for (q, value) in values.iter_mut().enumerate() {
        let x = a.column(q);
        *value = dot(x, x).real().sqrt() * scale;
    }
    for q in 1..n {
        for p in 0..q {
            let rises = values[q].exceeds(values[p]);
            (values[p], values[q]) = (values[p].max(values[q]), Lanes::select(rises, values[p], values[q]));
            exchange(a, rises, p, q);
            if let Some(v) = &mut v {
                exchange(v, rises, p, q);
            }
        }
    }
}

/// The directions of orthogonal columns. Reflectors complete them, where dividing by their lengths would not.
#[inline(always)]
pub fn directions<R: Real, const P: usize>(a: &mut Tile<R, P>, taus: &mut [Lanes<R, P>], u: &mut Tile<R, P>) {
    qr(a, taus);
    u.set_identity();
    for k in 0..a.columns {
        u[[k, k]] = Lanes::from_real(a[[k, k]].real().sign());
    }
    apply_q(a, taus, false, u);
}
