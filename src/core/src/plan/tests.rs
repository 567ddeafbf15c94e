//! Plans for small graphs, as text: a pass is its shape, and the entries that it writes.

use super::*;
use crate::graph::{Kind, Origin};
use crate::{Access, BinaryOp, DType, EdgeRule, Layout, ReduceOp, UnaryOp};

const SQUARE: &[usize] = &[1000, 1000];

fn shape(extents: &[usize]) -> Shape {
    Shape::new(extents).unwrap()
}

impl Outline {
    fn add(&mut self, shape: Shape, kind: Kind, operands: &[usize]) -> usize {
        let (is_wanted, is_held, is_watched, is_orphan, times) = Default::default();
        let (dtype, operands) = (DType::F32, operands.into());
        self.0.push(Entry { dtype, shape, kind, operands, is_wanted, is_held, is_watched, is_orphan, times });
        self.len() - 1
    }

    fn input(&mut self, extents: &[usize]) -> usize {
        self.add(shape(extents), Kind::Stored, &[])
    }

    fn exp(&mut self, a: usize) -> usize {
        self.add(self[a].shape, Kind::Unary(UnaryOp::Exp), &[a])
    }

    fn minus(&mut self, a: usize, b: usize) -> usize {
        self.add(self[a].shape.broadcast(&self[b].shape).unwrap(), Kind::Binary(BinaryOp::Sub), &[a, b])
    }

    fn sum(&mut self, a: usize, dim: usize) -> usize {
        let space = self[a].shape;
        self.add(space.collapsed(dim..dim + 1), Kind::Fold(ReduceOp::Sum, dim..dim + 1, space), &[a])
    }

    fn shift(&mut self, a: usize, by: isize) -> usize {
        let space = self[a].shape;
        self.add(
            space,
            Kind::Move(Access::window(&Layout::packed(space), &space, &[by], EdgeRule::Wrap).unwrap()),
            &[a],
        )
    }

    /// On a device that holds lines of up to 4,096 elements.
    fn plan(mut self, wanted: &[usize]) -> Plan {
        wanted.iter().for_each(|&n| self.0[n].is_wanted = true);
        plan(
            &self,
            Limits {
                pass_cost: 1 << 14,
                store_cost: 16,
                thin_rows: 0,
                holds_lines: &|shape, dims, _| shape.split(dims)[1] <= 4096,
            },
        )
    }
}

fn targets(plan: &Plan) -> Vec<(&Target, Reason)> {
    plan.passes.iter().map(|pass| (&pass.target, pass.reason)).collect()
}

#[test]
fn a_pass_goes_on_from_its_sums_only_where_lines_are_short() {
    for (extents, passes) in [(SQUARE, 1), (&[5000, 200], 2)] {
        let mut graph = Outline::default();
        let x = graph.input(extents);
        let total = graph.sum(x, 0);
        let centred = graph.minus(x, total);
        let plan = graph.plan(&[centred]);
        assert_eq!((plan.passes.len(), &plan.passes[passes - 1].target), (passes, &Target::Fresh(vec![centred])));
    }
}

#[test]
fn only_a_plain_map_goes_on_from_an_origin() {
    let passes = |sequel: fn(&mut Outline, usize) -> usize| {
        let mut graph = Outline::default();
        let origin = Origin { name: "", bytes_read: Default::default(), run: Box::new(|_, _| Ok(())) };
        let made = graph.add(shape(SQUARE), Kind::Origin(origin.into()), &[]);
        let wanted = sequel(&mut graph, made);
        graph.plan(&[wanted]).passes.into_iter().map(|pass| pass.target).collect::<Vec<_>>()
    };
    assert_eq!(passes(Outline::exp), [Target::Fresh(vec![1])]);
    for apart in [passes(|graph, made| graph.shift(made, 1)), passes(|graph, made| graph.sum(made, 0))] {
        assert_eq!(apart, [Target::Fresh(vec![0]), Target::Fresh(vec![1])]);
    }
}

#[test]
fn sums_share_a_pass_only_along_one_dimension() {
    let mut graph = Outline::default();
    let x = graph.input(SQUARE);
    let power = graph.exp(x);
    let [a, b, across] = [(x, 0), (power, 0), (x, 1)].map(|(value, dim)| graph.sum(value, dim));
    let wanted = [Target::Fresh(vec![a, b]), Target::Fresh(vec![across])];
    assert!(graph.plan(&[a, b, across]).passes.iter().map(|pass| &pass.target).eq(&wanted));
}

#[test]
fn only_a_costly_source_of_many_shifts_is_stored() {
    for depth in [0, 3] {
        let mut graph = Outline::default();
        let x = graph.input(SQUARE);
        let difference = graph.minus(x, x);
        let source = (0..depth).fold(difference, |value, _| graph.exp(value));
        let stencil = [-1, 1].into_iter().fold(source, |sum, by| {
            let neighbour = graph.shift(source, by);
            graph.minus(sum, neighbour)
        });
        let wanted =
            [(&Target::Fresh(vec![source]), Reason::Repeated), (&Target::Fresh(vec![stencil]), Reason::Wanted)];
        assert_eq!(targets(&graph.plan(&[stencil])), wanted[usize::from(depth == 0)..]);
    }
}

#[test]
fn planes_compute_what_they_share_once() {
    let mut graph = Outline::default();
    let x = graph.input(&[1000, 1000, 3]);
    let total = graph.add(shape(SQUARE), Kind::PlaneSum(2, 3), &[x]);
    let power = graph.exp(total);
    let result = graph.minus(x, power);
    let Plan { passes, .. } = graph.plan(&[result]);
    let [Pass { pieces, .. }] = &passes[..] else { panic!("{} passes", passes.len()) };
    // Three loads, two additions, the exponential and three subtractions.
    assert_eq!(
        pieces.iter().map(|piece| (piece.space, piece.code.steps.len())).collect::<Vec<_>>(),
        [(shape(SQUARE), 9)]
    );
}

#[test]
fn a_write_waits_for_the_readers_of_what_it_overwrites() {
    for is_held in [false, true] {
        let mut graph = Outline::default();
        let [base, column] = [SQUARE, &[1000]].map(|extents| graph.input(extents));
        let part = Layout::packed(shape(SQUARE)).slab(1, 0..1);
        let entry = graph.add(shape(SQUARE), Kind::Assign(part.into()), &[base, column]);
        let total = graph.sum(base, 0);
        graph.0[base].is_held = is_held;
        let write = Target::Write { entry, base, is_spare: !is_held };
        assert_eq!(
            targets(&graph.plan(&[entry, total])),
            [(&Target::Fresh(vec![total]), Reason::Wanted), (&write, Reason::Written)]
        );
    }
}

#[test]
fn a_long_chain_is_cut_where_one_value_crosses() {
    let mut graph = Outline::default();
    let x = graph.input(SQUARE);
    let last = (0..300).fold(x, |value, _| {
        let power = graph.exp(value);
        graph.minus(value, power)
    });
    let Plan { passes, .. } = graph.plan(&[last]);
    assert!(
        passes.len() > 1
            && passes.iter().all(|pass| matches!(&pass.target, Target::Fresh(written) if written.len() == 1))
    );
}
