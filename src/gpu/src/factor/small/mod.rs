//! Factorizations of many small matrices: one launch, with a team of threads for each matrix.

use ferrofire_core::device::{SMALL_SIDE, Stack, Triangular};
use ferrofire_core::{DType, Result};

use super::flag;
use crate::Gpu;
use crate::kernel::Source;

static SMALL: Source = Source {
    name: "small",
    text: concat!(
        include_str!("../scalars.h"),
        include_str!("tile.h"),
        include_str!("elimination.h"),
        include_str!("orthogonal.h"),
        include_str!("small.cl")
    ),
};

/// What every device lets a group declare, less a little for the compiler's own use.
const SHARED_BYTES: usize = 31 << 10;

const UPPER: u32 = 1;
const UNIT: u32 = 2;
const ADJOINT: u32 = 4;
const FACTORED: u32 = 8;
const INVERTS: u32 = 16;

/// The shared memory of one team.
fn team_bytes(side: usize, dtype: DType) -> usize {
    side * ((2 * side + 3) * dtype.size() + size_of::<u32>())
}

/// Whether a group has room for the largest of the small matrices.
pub fn suits(gpu: &Gpu, dtype: DType) -> bool {
    gpu.group_size() >= SMALL_SIDE && gpu.capabilities.shared_memory > team_bytes(SMALL_SIDE, dtype)
}

#[derive(Clone, Copy)]
pub struct Small(pub &'static Gpu);

impl Small {
    /// `small.cl` describes the other stacks.
    fn run(self, job: &'static str, a: &Stack, others: [Option<&Stack>; 3], flags: u32) -> Result<()> {
        let [height, width] = others[2].map_or([0; 2], |result| [result.rows, result.columns]);
        let [notes, second, result] = others.map(|stack| stack.unwrap_or(a));
        let side = a.rows.max(a.columns).max(height).max(width).next_power_of_two().max(4);
        let dtype = if a.dtype.is_float() { a.dtype } else { DType::F32 };
        let teams = (SHARED_BYTES / team_bytes(side, dtype)).clamp(1, self.0.group_size() / side);
        let mut call = self.0.factoring(&SMALL, dtype);
        call.define("JOB", job).define("SIDE", side).define("TEAMS", teams);
        call.define("NOTE", others[0].map_or(DType::S32, |notes| notes.dtype));
        call.arg(&*a.buffer).arg(&*notes.buffer).arg(&*second.buffer).arg(&*result.buffer);
        for size in [a.rows, a.columns, height, width, a.count] {
            call.arg(size as u32);
        }
        call.arg(flags).launch(a.count.div_ceil(teams))
    }

    pub fn lu(self, a: &Stack, swaps: &Stack) -> Result<()> {
        self.run("LU", a, [Some(swaps), None, None], 0)
    }

    pub fn solve_lu(self, lu: &Stack, swaps: &Stack, b: &Stack) -> Result<()> {
        self.run("SOLVE", lu, [swaps, b, b].map(Some), FACTORED)
    }

    pub fn solve(self, a: &Stack, b: Option<&Stack>, x: &Stack) -> Result<()> {
        self.run("SOLVE", a, [None, b, Some(x)], flag(b.is_none(), INVERTS))
    }

    pub fn swap_rows(self, swaps: &Stack, numbers: &Stack) -> Result<()> {
        self.run("SWAP_ROWS", swaps, [swaps, numbers, numbers].map(Some), 0)
    }

    pub fn solve_triangular(self, a: &Stack, triangular: Triangular, b: &Stack) -> Result<()> {
        let flags = flag(triangular.upper, UPPER) | flag(triangular.unit, UNIT) | flag(triangular.adjoint, ADJOINT);
        self.run("TRIANGULAR", a, [None, Some(b), Some(b)], flags)
    }

    pub fn qr(self, a: &Stack, taus: &Stack) -> Result<()> {
        self.run("QR", a, [Some(taus), None, None], 0)
    }

    pub fn apply_q(self, qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) -> Result<()> {
        self.run("APPLY_Q", qr, [taus, target, target].map(Some), flag(adjoint, ADJOINT))
    }

    pub fn cholesky(self, a: &Stack, failures: &Stack) -> Result<()> {
        self.run("CHOLESKY", a, [Some(failures), None, None], 0)
    }

    pub fn svd(self, a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) -> Result<()> {
        self.run("SVD", a, [Some(values), vectors.map(|[_, v]| v), vectors.map(|[u, _]| u)], 0)
    }
}
