//! The default engine: many depth-first searches side by side, one board in each vector lane.
//!
//! `docs/search.md` tells the story. `board` and `vector` hold the data, `transpose`, `digits` and `readout`
//! move it, `sweep` deduces, `choose` picks guesses, `split` makes them, `endgame` counts, and `search` drives
//! them all. `triads` and `rescue` help a search that is lost, a `crowd` spares it those that need no guess,
//! and a `scout` most that come alone.

/// `unroll!(i in 3 => f(i))` is `[f(0), f(1), f(2)]`.
///
/// A loop may stay a loop and a closure a call, compiled without the caller's vector instructions.
/// Written out, every index is a constant and a board can live in registers.
#[cfg(not(unoptimised))]
macro_rules! unroll {
    ($i:ident in 2 => $body:expr) => { unroll!(@ $i, $body, 0 1) };
    ($i:ident in 3 => $body:expr) => { unroll!(@ $i, $body, 0 1 2) };
    ($i:ident in 4 => $body:expr) => { unroll!(@ $i, $body, 0 1 2 3) };
    ($i:ident in 5 => $body:expr) => { unroll!(@ $i, $body, 0 1 2 3 4) };
    ($i:ident in 6 => $body:expr) => { unroll!(@ $i, $body, 0 1 2 3 4 5) };
    ($i:ident in 7 => $body:expr) => { unroll!(@ $i, $body, 0 1 2 3 4 5 6) };
    ($i:ident in 8 => $body:expr) => { unroll!(@ $i, $body, 0 1 2 3 4 5 6 7) };
    ($i:ident in 9 => $body:expr) => { unroll!(@ $i, $body, 0 1 2 3 4 5 6 7 8) };
    ($i:ident in 16 => $body:expr) => { unroll!(@ $i, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) };
    ($i:ident in 27 => $body:expr) => {
        unroll!(@ $i, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26)
    };
    (@ $i:ident, $body:expr, $($value:literal)+) => { [$({ let $i: usize = $value; $body }),+] };
}

/// Unoptimised code gives every temporary a place of its own on the stack, and written out, the search
/// would need megabytes of it.
#[cfg(unoptimised)]
macro_rules! unroll {
    ($i:ident in $count:literal => $body:expr) => {
        std::array::from_fn::<_, $count, _>(|$i| $body)
    };
}

/// `fused!(a, b, c => a & b | c)` is that logic, in one instruction where there is one for it.
///
/// Left to itself, the compiler finds about half of these.
macro_rules! fused {
    ($a:ident $(= $x:expr)?, $b:ident $(= $y:expr)?, $c:ident $(= $z:expr)? => $logic:expr) => {{
        $(let $a = $x;)? $(let $b = $y;)? $(let $c = $z;)?
        const TRUTH_TABLE: i32 = { let ($a, $b, $c) = (0xf0, 0xcc, 0xaa); $logic & 0xff };
        Words::ternary::<TRUTH_TABLE>($a, $b, $c).unwrap_or($logic)
    }};
}

mod board;
mod choose;
mod crowd;
mod digits;
mod endgame;
mod memory;
mod queue;
mod readout;
mod rescue;
mod scout;
mod search;
mod split;
mod sweep;
mod transpose;
mod triads;
mod vector;

use fearless_simd::{Level, u32x4};
pub use memory::Memory;
use search::{search, search_portably};

use super::request::{Request, Stopped};

/// Runs the search with `level`'s instructions and its widest vector.
pub fn search_at(
    level: Level,
    memory: &mut Memory,
    request: &mut Request<'_>,
) -> Result<(), Stopped> {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => search::<_, fearless_simd::u32x16<_>>(simd, memory, request),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => search::<_, fearless_simd::u32x8<_>>(simd, memory, request),
        #[cfg(target_arch = "x86_64")]
        Level::Sse4_2(simd) => search::<_, u32x4<_>>(simd, memory, request),
        #[cfg(target_arch = "x86_64")]
        Level::Sse2(simd) => search::<_, u32x4<_>>(simd, memory, request),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(simd) => search::<_, u32x4<_>>(simd, memory, request),
        _ => search_portably(memory, request),
    }
}

/// The logic of AVX-512's sixteen lanes, for testing on CPUs that lack it.
#[cfg(all(test, target_arch = "x86_64"))]
pub fn search_sixteen(
    simd: fearless_simd::x86::Avx2,
    request: &mut Request<'_>,
) -> Result<(), Stopped> {
    search::<_, fearless_simd::u32x16<_>>(simd, &mut Memory::new(), request)
}
