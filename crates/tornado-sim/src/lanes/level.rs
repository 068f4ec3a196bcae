//! Choosing an instruction set at run time.

use super::{Line, Real, pair::Pair};
use crate::{Error, Result, support::text};
use std::{fmt, mem::MaybeUninit, str::FromStr};

/// Which vector instructions to use. The choice changes the speed, and never the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The best that the CPU has.
    #[default]
    Auto,
    /// One number at a time.
    Off,
    /// Four lanes, on any x86-64.
    Sse2,
    /// Eight lanes.
    Avx2,
    /// Sixteen lanes, from Ice Lake and Zen 4 on.
    Avx512,
    /// Four lanes, on any 64-bit Arm.
    Neon,
    /// Four lanes, in WebAssembly that was built with `-C target-feature=+simd128`.
    Simd128,
}

const ALL: [Simd; 7] = [Simd::Auto, Simd::Off, Simd::Sse2, Simd::Neon, Simd::Simd128, Simd::Avx2, Simd::Avx512];

impl Simd {
    /// The levels that this CPU can run, slowest first.
    pub fn available() -> Vec<Self> {
        ALL.into_iter().filter(|&simd| Level::detect(simd).is_some()).collect()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Off => "off",
            Self::Sse2 => "sse2",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        ALL.into_iter().find(|simd| simd.name().eq_ignore_ascii_case(&name.replace('-', ""))).ok_or_else(|| {
            Error::input(format!("`{name}` is not a SIMD level; {}", text::suggest(name, &ALL.map(Self::name))))
        })
    }
}

/// Work that can run at any lane width. `run` must be `#[inline(always)]`.
pub(crate) trait Kernel {
    fn run<F: Real>(self, token: F::Token);
}

/// A level that this CPU is known to have.
#[derive(Clone, Copy)]
pub(crate) enum Level {
    Off,
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(fearless_simd::WasmSimd128),
}

impl Level {
    /// The level for `wanted`, and its name with `Auto` resolved.
    pub fn choose(wanted: Simd) -> Result<(Self, Simd)> {
        let available = Simd::available();
        let simd = if wanted == Simd::Auto { available[available.len() - 1] } else { wanted };
        Self::detect(simd).map(|level| (level, simd)).ok_or_else(|| {
            let names: Vec<&str> = available.iter().map(|simd| simd.name()).collect();
            Error::input(format!("this CPU has no {simd}; for `simd` choose from auto, {}", names.join(", ")))
        })
    }

    fn detect(simd: Simd) -> Option<Self> {
        match simd {
            Simd::Off => Some(Self::Off),
            #[cfg(target_arch = "x86_64")]
            Simd::Sse2 => fearless_simd::Level::new().as_sse2().map(Self::Sse2),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => fearless_simd::Level::new().as_neon().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Simd::Simd128 => fearless_simd::Level::new().as_wasm_simd128().map(Self::Simd128),
            _ => None,
        }
    }

    pub fn run(self, kernel: impl Kernel) {
        match self {
            Self::Off => kernel.run::<f32>(()),
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(token) => run_with::<_, Pair<fearless_simd::f32x4<_>>>(token, kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(token) => run_with::<_, Pair<fearless_simd::f32x8<_>>>(token, kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(token) => run_with::<_, fearless_simd::f32x16<_>>(token, kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(token) => run_with::<_, Pair<fearless_simd::f32x4<_>>>(token, kernel),
            #[cfg(target_feature = "simd128")]
            Self::Simd128(token) => run_with::<_, Pair<fearless_simd::f32x4<_>>>(token, kernel),
        }
    }
}

#[inline(always)]
fn run_with<S: fearless_simd::Simd, F: Real<Token = S>>(token: S, kernel: impl Kernel) {
    token.vectorize(
        #[inline(always)]
        || {
            // This aligns the stack. LLVM does not do so for spills alone, and those then straddle cache lines.
            std::hint::black_box(&MaybeUninit::<Line>::uninit());
            kernel.run::<F>(token);
        },
    );
}
