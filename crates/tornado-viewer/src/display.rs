//! Whether a window can be opened, on which display, and what to do if not.

use std::sync::LazyLock;

use tornado_export::Failure;

/// Other systems always have a display, and the libraries for it.
const USES_X11_OR_WAYLAND: bool = cfg!(all(unix, not(target_os = "macos")));

/// The libraries that winit loads as it starts, each with its Debian package. It panics without some of them.
const X11_LIBRARIES: &[(&str, &str)] = &[
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];
const WAYLAND_LIBRARIES: &[(&str, &str)] =
    &[("libwayland-client.so.0", "libwayland-client0"), ("libxkbcommon.so.0", "libxkbcommon0")];

const WITHOUT_A_WINDOW: &str = "`tornado run` needs no window.";

/// Whether the environment names a display.
pub fn display_available() -> bool {
    !USES_X11_OR_WAYLAND || has_wayland() || variable("DISPLAY").is_some()
}

/// Fails with advice where opening a window would fail without any.
pub fn check_display() -> Result<(), Failure> {
    if !display_available() {
        return Err(Failure::other(format!(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.\n\
             Start from a desktop, or connect with `ssh -X`. {WITHOUT_A_WINDOW}"
        )));
    }
    if !USES_X11_OR_WAYLAND {
        return Ok(());
    }
    let needed = if uses_wayland() { WAYLAND_LIBRARIES } else { X11_LIBRARIES };
    let (files, packages): (Vec<_>, Vec<_>) = needed.iter().copied().filter(|(file, _)| !loads(file)).unzip();
    if files.is_empty() {
        return Ok(());
    }
    Err(Failure::other(format!(
        "the window needs {}, which cannot be loaded.\nOn Debian or Ubuntu:  sudo apt install {}\n{WITHOUT_A_WINDOW}",
        files.join(", "),
        packages.join(" ")
    )))
}

/// The failure for a display that is named but does not answer.
pub fn unreachable() -> Failure {
    let name = if uses_wayland() { "WAYLAND_DISPLAY" } else { "DISPLAY" };
    Failure::other(format!(
        "cannot connect to the display {name}={}.\nCheck that it is running and that you may use it. {WITHOUT_A_WINDOW}",
        variable(name).unwrap_or_default()
    ))
}

/// Whether the window is a native Wayland one. winit gets no dropped files there, so Xwayland is used where it answers.
pub fn uses_wayland() -> bool {
    static CHOICE: LazyLock<bool> = LazyLock::new(|| {
        USES_X11_OR_WAYLAND && has_wayland() && !(x11::answers() && X11_LIBRARIES.iter().all(|(file, _)| loads(file)))
    });
    *CHOICE
}

fn has_wayland() -> bool {
    variable("WAYLAND_DISPLAY").or_else(|| variable("WAYLAND_SOCKET")).is_some()
}

/// Overrules winit, which takes Wayland wherever there is one.
pub fn choose_backend<T>(event_loop: &mut winit::event_loop::EventLoopBuilder<T>) {
    if !uses_wayland() {
        x11::choose(event_loop);
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
mod x11 {
    /// winit can try only one display in a process's life, so this is asked first.
    pub fn answers() -> bool {
        super::variable("DISPLAY").is_some() && x11rb::connect(None).is_ok()
    }

    pub fn choose<T>(event_loop: &mut winit::event_loop::EventLoopBuilder<T>) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(event_loop);
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
mod x11 {
    pub fn answers() -> bool {
        false
    }

    pub fn choose<T>(_: &mut winit::event_loop::EventLoopBuilder<T>) {}
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

#[allow(unsafe_code)]
fn loads(library: &str) -> bool {
    // SAFETY: loading runs a library's initialisers. These are system libraries that winit is about to load anyway, and
    // they are never unloaded.
    unsafe { libloading::Library::new(library) }.map(std::mem::forget).is_ok()
}
