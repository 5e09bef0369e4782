//! The instruction sets that the vector code is compiled for, and the choice among them at run time.
//!
//! Each set is one more copy of every rule, and those copies are slow to build. So there is none for x86
//! before SSE4.2, and the portable copy calls its vector operations where the others inline them.

pub(crate) use fearless_simd::Level;

/// Proof that an instruction set is there.
pub(crate) trait Simd: fearless_simd::Simd {
    const PORTABLE: bool = false;
}

impl Simd for fearless_simd::Fallback {
    const PORTABLE: bool = true;
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    impl super::Simd for fearless_simd::Sse4_2 {}
    impl super::Simd for fearless_simd::Avx2 {}
    impl super::Simd for fearless_simd::Avx512 {}
}

#[cfg(target_arch = "aarch64")]
impl Simd for fearless_simd::Neon {}

/// Evaluates `$body`, compiled for `$level`, with `$simd` bound to its proof.
macro_rules! dispatch {
    (@with $token:expr, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || $body,
        )
    }};
    ($level:expr, $simd:pat => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512(token) => dispatch!(@with token, $simd => $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2(token) => dispatch!(@with token, $simd => $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Sse4_2(token) => dispatch!(@with token, $simd => $body),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon(token) => dispatch!(@with token, $simd => $body),
            _ => dispatch!(@with fearless_simd::Fallback::new(), $simd => $body),
        }
    };
}
pub(crate) use dispatch;

/// One vector operation: inlined, except on the portable path.
macro_rules! operation {
    ($simd:ty, $body:expr) => {
        if <$simd>::PORTABLE { $crate::base::simd::call(|| $body) } else { $body }
    };
}
pub(super) use operation;

#[inline(never)]
pub(super) fn call<T>(operation: impl FnOnce() -> T) -> T {
    operation()
}

/// What `dispatch!` runs at this level, such as `avx2`; `off` for the portable path.
pub(crate) fn name(level: Level) -> String {
    dispatch!(level, simd => name_of(simd))
}

fn name_of<S: Simd>(simd: S) -> String {
    let level = format!("{:?}", simd.level()).to_lowercase();
    if S::PORTABLE { "off" } else { level.split('(').next().unwrap_or_default() }.into()
}
