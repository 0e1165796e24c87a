//! The instruction sets that the lane search can run on.

use fearless_simd::{Fallback, Level};

use crate::error::Error;
use crate::names::names;

/// Where the `lanes` engine runs. Every CPU back end gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The best that this CPU has.
    #[default]
    Auto,
    /// Four lanes, on any x86-64 CPU.
    Sse2,
    /// Four lanes.
    Sse42,
    /// Eight lanes.
    Avx2,
    /// Sixteen lanes, on Ice Lake, Zen 4 and newer.
    Avx512,
    /// Four lanes, on any 64-bit Arm CPU.
    Neon,
    /// Four lanes of plain Rust, on any CPU.
    Portable,
    /// An NVIDIA GPU, for a [`Job`](crate::Job) with the crate's `cuda` feature.
    Cuda,
}

impl Backend {
    const CPUS_BEST_FIRST: [Self; 6] =
        [Self::Avx512, Self::Avx2, Self::Sse42, Self::Sse2, Self::Neon, Self::Portable];

    /// The CPU back ends that can run here, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::CPUS_BEST_FIRST.into_iter().filter(|backend| backend.level().is_some())
    }

    /// The back end that `Auto` stands for on this CPU, or this one.
    ///
    /// ```
    /// use ninefold::Backend;
    ///
    /// assert_eq!(Backend::available().next(), Some(Backend::Auto.resolved()));
    /// ```
    pub fn resolved(self) -> Self {
        match self {
            Self::Auto => Self::available().next().unwrap_or(Self::Portable),
            named => named,
        }
    }

    /// The proof that this CPU has the back end's instructions.
    pub(super) fn require(self) -> Result<Level, Error> {
        self.resolved().level().ok_or_else(|| {
            let names: Vec<_> = Self::available().map(Self::name).collect();
            Error::Backend(format!(
                "the {self} back end cannot run on this CPU; these can: {}",
                names.join(", ")
            ))
        })
    }

    fn level(self) -> Option<Level> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Sse2 => Level::new().as_sse2().map(Level::Sse2),
            #[cfg(target_arch = "x86_64")]
            Self::Sse42 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            Self::Portable => Some(Level::Fallback(Fallback::new())),
            _ => None,
        }
    }
}

names!(Backend as "a back end" {
    Auto => "auto",
    Sse2 => "sse2",
    Sse42 => "sse4.2",
    Avx2 => "avx2",
    Avx512 => "avx512",
    Neon => "neon",
    Portable => "portable",
    Cuda => "cuda",
});
