//! Philox, Threefry and the Mersenne twister, with a block in each SIMD lane.

use ferrofire_core::device::{Draw, Generator};

use ferrofire_loops::simd::vectorized;

const BLOCKS: usize = Draw::BLOCKS;

/// Each word of the blocks of one tile.
pub type Tile = [[u32; BLOCKS]; 4];

/// Calls `each` with the tiles of the strand at `position`, and the part of `output` that each one fills.
pub fn strand<T>(draw: Draw, position: u64, output: &mut [T], each: impl Fn(&Tile, &mut [T])) {
    let mut tile = [[0; BLOCKS]; 4];
    let mut twister = (draw.generator == Generator::Mersenne).then(|| Twister::new(draw.seed, position));
    for (n, part) in output.chunks_mut(draw.tile_len()).enumerate() {
        let (position, blocks) = (position.wrapping_add((n * draw.tile_len()) as u64), part.len().min(BLOCKS));
        match &mut twister {
            Some(twister) => twister.advance(&mut tile),
            None if draw.generator == Generator::Philox => philox::<false>(draw.seed, position, blocks, &mut tile),
            None => threefry(draw.seed, position, blocks, &mut tile),
        }
        each(&tile, part);
    }
}

/// The first `blocks` blocks of a tile; or, with `SEEDING`, those that seed a twister.
fn philox<const SEEDING: bool>(seed: u64, position: u64, blocks: usize, [w0, w1, w2, w3]: &mut Tile) {
    const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
    const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];
    vectorized(
        #[inline(always)]
        move |_| {
            for t in 0..blocks.min(BLOCKS) {
                // Words stay in 64-bit lanes, where the products are, and their high halves are ignored.
                let counter = position.wrapping_add(t as u64);
                let mut x =
                    if SEEDING { [position, position >> 32, t as u64, 1] } else { [counter, counter >> 32, 0, 0] };
                let mut key = [seed as u32, (seed >> 32) as u32];
                for _ in 0..10 {
                    let (a, b) = (MULTIPLIERS[0] * (x[0] & 0xFFFF_FFFF), MULTIPLIERS[1] * (x[2] & 0xFFFF_FFFF));
                    x = [(b >> 32) ^ x[1] ^ u64::from(key[0]), b, (a >> 32) ^ x[3] ^ u64::from(key[1]), a];
                    key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
                }
                [w0[t], w1[t], w2[t], w3[t]] = [x[0] as u32, x[1] as u32, x[2] as u32, x[3] as u32];
            }
        },
    );
}

fn threefry(seed: u64, position: u64, blocks: usize, [w0, w1, w2, w3]: &mut Tile) {
    #[inline(always)]
    fn block(keys: [u32; 3], counter: u64) -> [u32; 2] {
        const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
        let (mut x, mut y) = ((counter as u32).wrapping_add(keys[0]), ((counter >> 32) as u32).wrapping_add(keys[1]));
        for n in 1..5 {
            for rotation in ROTATIONS[(n - 1) % 2] {
                x = x.wrapping_add(y);
                y = y.rotate_left(rotation) ^ x;
            }
            (x, y) = (x.wrapping_add(keys[n % 3]), y.wrapping_add(keys[(n + 1) % 3].wrapping_add(n as u32)));
        }
        [x, y]
    }
    let (low, high) = (seed as u32, (seed >> 32) as u32);
    let keys = [low, high, low ^ high ^ 0x1BD1_1BDA];
    vectorized(
        #[inline(always)]
        move |_| {
            for t in 0..blocks.min(BLOCKS) {
                [w0[t], w1[t]] = block(keys, position.wrapping_add(t as u64));
                [w2[t], w3[t]] = block(keys, position.wrapping_add((BLOCKS + t) as u64));
            }
        },
    );
}

/// The state of MTGP32-11213 (Saito and Matsumoto, 2013), and room for a tile of its successors.
struct Twister([u32; Self::STATE + 4 * BLOCKS]);

impl Twister {
    const STATE: usize = 351;
    /// The middle word of the recursion. It lies so early that 256 steps do not depend on each other.
    const PICK: usize = 88;
    const RECURSION: [u32; 4] = [0xABA4_D62C, 0xBB07_6F87, 0x2200_0000, 0x0000_95BA];
    const TEMPERING: [u32; 4] = [0x0610_0000, 0x25D8_0000, 0x282C_0000, 0x3302_DE00];

    fn new(seed: u64, position: u64) -> Self {
        let (mut words, mut tile) = ([0; _], [[0; BLOCKS]; 4]);
        philox::<true>(seed, position, Self::STATE.div_ceil(4), &mut tile);
        words[..Self::STATE].iter_mut().enumerate().for_each(|(n, word)| *word = tile[n % 4][n / 4]);
        Self(words)
    }

    fn advance(&mut self, tile: &mut Tile) {
        for (w, row) in tile.iter_mut().enumerate() {
            let (state, next) = self.0[w * BLOCKS..].split_at_mut(Self::STATE);
            vectorized(
                #[inline(always)]
                move |_| Self::steps(state, next, row),
            );
        }
        self.0.copy_within(4 * BLOCKS.., 0);
    }

    #[inline(always)]
    fn steps(state: &[u32], next: &mut [u32], outputs: &mut [u32; BLOCKS]) {
        /// The low four bits of `x` times a matrix.
        #[inline(always)]
        fn times(x: u32, rows: [u32; 4]) -> u32 {
            let term = |bit: usize| if x >> bit & 1 == 1 { rows[bit] } else { 0 };
            term(0) ^ term(1) ^ term(2) ^ term(3)
        }
        let (state, next) = (&state[..Self::STATE], &mut next[..BLOCKS]);
        for t in 0..BLOCKS {
            let x = (state[t] & 0xFFF8_0000) ^ state[t + 1];
            let y = x ^ (x << 19) ^ (state[t + Self::PICK] >> 5);
            let z = state[t + Self::PICK - 1] ^ (state[t + Self::PICK - 1] >> 16);
            next[t] = y ^ times(y, Self::RECURSION);
            outputs[t] = next[t] ^ times(z ^ (z >> 8), Self::TEMPERING);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn philox_gives_the_published_block() {
        let mut tile = [[0; BLOCKS]; 4];
        philox::<false>(0, u64::MAX - 99, BLOCKS, &mut tile);
        assert_eq!(tile.map(|word| word[100]), [0x6627_E8D5, 0xE169_C58D, 0xBC57_AC4C, 0x9B00_DBD8]);
    }
}
