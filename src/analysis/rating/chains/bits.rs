//! A bit for each of many assumptions, so that all are followed at once.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use fearless_simd::{prelude::*, u64x4};

use crate::puzzle::set_bits;

pub const WIDTH: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Bits([u64; WIDTH / 64]);

impl Bits {
    pub const NONE: Self = Self([0; WIDTH / 64]);
    pub const ALL: Self = Self([!0; WIDTH / 64]);

    #[inline(always)]
    pub fn set(&mut self, bit: usize) {
        self.0[bit % WIDTH / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn has(&self, bit: usize) -> bool {
        self.0[bit % WIDTH / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    #[inline(always)]
    pub fn each(self) -> impl Iterator<Item = usize> {
        (0..WIDTH / 64).flat_map(move |word| set_bits(self.0[word]).map(move |bit| 64 * word + bit))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x4<S> {
        u64x4::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bits: u64x4<S>) {
        bits.store_slice(&mut self.0);
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([join(a, e), join(b, f), join(c, g), join(d, h)])
    }
}

impl BitAnd for Bits {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Bits {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Not for Bits {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zip(Self::ALL, |a, b| a ^ b)
    }
}

impl BitOrAssign for Bits {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAndAssign for Bits {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}
