//! The CPU's floating-point mode.
//!
//! Games and audio code often flush tiny numbers to zero on their threads, which would change our bits.
#![allow(unsafe_code)]

/// While this lives, its thread rounds to nearest and keeps subnormal numbers. The host's mode then comes back.
pub(crate) struct StandardFloats(Option<cpu::Mode>);

impl StandardFloats {
    #[inline]
    pub fn enter() -> Self {
        let host = cpu::read();
        Self((host & cpu::CONTROL != cpu::STANDARD).then(|| {
            cpu::write(cpu::STANDARD);
            host
        }))
    }
}

impl Drop for StandardFloats {
    #[inline]
    fn drop(&mut self) {
        if let Some(host) = self.0 {
            cpu::write(host);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod cpu {
    pub type Mode = u32;
    /// The bits of MXCSR that are settings, and not flags.
    pub const CONTROL: Mode = 0xffc0;
    pub const STANDARD: Mode = 0x1f80;

    #[inline]
    pub fn read() -> Mode {
        let mut mode = 0;
        // SAFETY: this only stores the register in `mode`.
        unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &mut mode, options(nostack, preserves_flags)) };
        mode
    }

    pub fn write(mode: Mode) {
        // SAFETY: the mode is the one that Rust assumes, or the one that the host had set before it called us.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &mode, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod cpu {
    pub type Mode = u64;
    pub const CONTROL: Mode = Mode::MAX;
    pub const STANDARD: Mode = 0;

    #[inline]
    pub fn read() -> Mode {
        let mode;
        // SAFETY: this only reads the register.
        unsafe { std::arch::asm!("mrs {}, fpcr", out(reg) mode, options(nostack, preserves_flags)) };
        mode
    }

    pub fn write(mode: Mode) {
        // SAFETY: the mode is the one that Rust assumes, or the one that the host had set before it called us.
        unsafe { std::arch::asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

/// WebAssembly has only the standard mode.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod cpu {
    pub type Mode = u32;
    pub const CONTROL: Mode = 1;
    pub const STANDARD: Mode = 0;

    pub fn read() -> Mode {
        STANDARD
    }

    pub fn write(_: Mode) {}
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use super::*;
    use crate::{Options, Scene, ThreadPoolBuilder, World};
    use std::sync::Arc;

    /// Flushes to zero, and rounds toward it.
    const HOSTILE: cpu::Mode = if cfg!(target_arch = "x86_64") { 0xffc0 } else { 0b111 << 22 };

    fn play(options: &Options) -> u64 {
        let scene = "version = 1\ntornado = [{ fade_in = 0 }]\nbodies = [{ grid = [2, 2, 2] }]\n\
                     ground = { heights = [[0, 1], [2, 0.3]] }\nstructure = [{ kind = 'city', bars = 40000 }]";
        let mut world = World::with_options(&Scene::from_toml(scene).unwrap(), options).unwrap();
        world.run(5);
        world.strike([0.1, 1.0, 0.3], 9.0, 30.0).unwrap();
        world.glide("gravity", "3.3", 0.1).unwrap();
        world.steer_tornado(0, [3.3, 7.7], 9.0).unwrap();
        world = World::from_snapshot(&world.snapshot(), options).unwrap();
        world.run(10);
        world.hash()
    }

    #[test]
    fn the_hosts_mode_changes_no_bit_and_is_given_back() {
        let expected = play(&Options::default());
        let lent = ThreadPoolBuilder::new().num_threads(2).start_handler(|_| cpu::write(HOSTILE)).build().unwrap();
        let on = |threads, pool| Options { threads: Some(threads), pool, ..Options::default() };
        for options in [on(1, None), on(2, None), on(2, Some(Arc::new(lent)))] {
            cpu::write(HOSTILE);
            let (found, after) = (play(&options), cpu::read() & cpu::CONTROL);
            cpu::write(cpu::STANDARD);
            assert_eq!((found, after), (expected, HOSTILE));
        }
    }
}
