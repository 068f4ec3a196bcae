//! The program's real window on a virtual X display, worked by a real mouse and keyboard. Needs Xvfb, xdotool and xclip.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const WIDTH: usize = 1280;
const HEIGHT: usize = 720;
const PACKAGES: &str = "the window's tests need the packages xvfb, xdotool and xclip";

/// A child process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    /// Holds the file that Xvfb keeps its screen in.
    folder: tempfile::TempDir,
    _server: Process,
}

impl Desktop {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &format!("{WIDTH}x{HEIGHT}x24")]);
        xvfb.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(xvfb.spawn().expect(PACKAGES));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start").unwrap();
        Self { display: format!(":{number}"), folder, _server: server }
    }

    fn tornado(&self, arguments: &[&str]) -> Command {
        let mut command = tornado(arguments);
        command.env("DISPLAY", &self.display).current_dir(self.folder.path());
        command
    }

    /// Starts the program, and gives its window the keyboard.
    fn open(&self, arguments: &[&str]) -> Process {
        self.show(&mut self.tornado(arguments))
    }

    fn show(&self, command: &mut Command) -> Process {
        let program = Process(command.spawn().unwrap());
        wait_for("the window", || self.title().ends_with("- Tornado").then_some(()));
        self.xdotool("search --onlyvisible --name Tornado windowmove 0 0 windowfocus");
        program
    }

    fn xdotool(&self, script: &str) -> String {
        let output = Command::new("xdotool").args(script.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect(PACKAGES).stdout).trim().into()
    }

    fn title(&self) -> String {
        self.xdotool("search --onlyvisible --name Tornado getwindowname")
    }

    fn paused_tick(&self) -> Option<u64> {
        self.title().split_once("paused at tick ")?.1.split(' ').next()?.parse().ok()
    }

    /// The blue, green and red of every pixel in the left half of the screen, which only the 3D view and its bar cover.
    fn view(&self) -> Vec<[u8; 3]> {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let rows = dump[dump.len() - 4 * WIDTH * HEIGHT..].chunks(4 * WIDTH);
        rows.flat_map(|row| row.chunks(4).take(WIDTH / 2).map(|pixel| [pixel[0], pixel[1], pixel[2]])).collect()
    }

    /// Does something, and waits until a fair share of the view has changed.
    fn expect_new_view(&self, what: &str, script: &str) {
        let before = wait_for("a still picture", || {
            let first = self.view();
            std::thread::sleep(Duration::from_millis(400));
            (first == self.view()).then_some(first)
        });
        self.xdotool(script);
        let changed = || before.iter().zip(self.view()).filter(|(old, new)| old[1].abs_diff(new[1]) > 16).count();
        wait_for(what, || (changed() > before.len() / 20).then_some(()));
    }
}

fn tornado(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tornado"));
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let gave_up = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < gave_up, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn assert_fails(command: &mut Command, advice: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(advice), "{}: {message}", output.status);
}

#[test]
fn the_town_plays_and_answers_the_mouse_and_keys() {
    let desktop = Desktop::start();
    let _program = desktop.open(&[]);
    let tick = wait_for("some ticks", || {
        desktop.xdotool("key space");
        let tick = wait_for("a pause", || desktop.paused_tick());
        if tick == 0 {
            desktop.xdotool("key space");
            wait_for("play", || desktop.paused_tick().is_none().then_some(()));
        }
        (tick > 0).then_some(tick)
    });
    desktop.xdotool("key period");
    wait_for("one more tick", || desktop.paused_tick().filter(|&now| now == tick + 1));
    let drag = "mousemove 80 80 sleep 0.3 mousedown 1 sleep 0.3 mousemove 200 120 sleep 0.3 mousemove 300 160 sleep 0.3 mouseup 1";
    desktop.expect_new_view("an orbit", drag);
    desktop.expect_new_view("a zoom", "click --repeat 4 4");
    desktop.xdotool("key p");
    let picture = desktop.folder.path().join(format!("town-{}.png", tick + 1));
    assert!(wait_for("a screenshot", || std::fs::read(&picture).ok()).starts_with(b"\x89PNG"));
    desktop.xdotool("key r");
    wait_for("a restart", || desktop.paused_tick().filter(|&now| now == 0));
}

#[test]
fn no_display_is_explained() {
    assert_fails(&mut tornado(&["view"]), "no display");
}

#[test]
fn no_adapter_is_explained() {
    let desktop = Desktop::start();
    // Linux never has Direct3D.
    assert_fails(desktop.tornado(&["view"]).env("WGPU_BACKEND", "dx12"), "mesa-vulkan-drivers");
}

#[test]
fn a_library_that_cannot_be_loaded_is_named_with_its_package() {
    let desktop = Desktop::start();
    std::fs::write(desktop.folder.path().join("libxkbcommon-x11.so.0"), "not a library").unwrap();
    assert_fails(
        desktop.tornado(&["view"]).env("LD_LIBRARY_PATH", desktop.folder.path()),
        "apt install libxkbcommon-x11-0",
    );
}

#[test]
fn a_display_that_is_gone_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    assert_fails(tornado(&["view"]).env("WAYLAND_DISPLAY", folder.path().join("gone")), "WAYLAND_DISPLAY=");
}

#[test]
fn a_click_on_a_white_square_rains_bodies() {
    let desktop = Desktop::start();
    // Looking down on the square of the spheres, which are made large, and a blue that nothing else has.
    let camera = "camera={ target = [65, 0, 15], distance = 60, pitch = 80 }";
    let _program = desktop.open(&[
        "view",
        "arena",
        "--set",
        camera,
        "--set",
        "bodies.1.size=2",
        "--set",
        "bodies.1.colour=[0, 0, 1]",
    ]);
    desktop.xdotool("key space");
    wait_for("a pause", || desktop.paused_tick());
    let is_blue = |&&[blue, green, red]: &&[u8; 3]| blue > 100 && blue / 2 > green.max(red);
    let blue_pixels = || desktop.view().iter().filter(is_blue).count();
    let before = blue_pixels();
    desktop.xdotool("mousemove 480 319 sleep 0.5 mousedown 1 sleep 0.2 mouseup 1");
    wait_for("the bodies", || (blue_pixels() > before + 10_000).then_some(()));
}

/// Opens an empty scene, and pauses it.
fn open_empty(desktop: &Desktop, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Process {
    std::fs::write(desktop.folder.path().join("empty.toml"), "version = 1").unwrap();
    let program = desktop.show(prepare(&mut desktop.tornado(&["view", "empty.toml"])));
    desktop.xdotool("key space");
    wait_for("a pause", || desktop.paused_tick());
    program
}

#[test]
fn the_question_mark_opens_and_closes_the_help() {
    let desktop = Desktop::start();
    let _program = open_empty(&desktop, |command| command);
    let shift_goes_first = "keydown shift keydown slash keyup shift keyup slash";
    desktop.expect_new_view("the help", shift_goes_first);
    desktop.expect_new_view("the help to close", shift_goes_first);
}

#[test]
fn a_wayland_desktop_is_reached_through_x11_and_a_copied_file_opens() {
    let desktop = Desktop::start();
    let folder = desktop.folder.path();
    let _program = open_empty(&desktop, |command| command.env("WAYLAND_DISPLAY", folder.join("unused")));
    std::fs::write(folder.join("my scene.toml"), "version = 1").unwrap();
    std::fs::write(folder.join("copied"), format!("file://{}/my%20scene.toml", folder.display())).unwrap();
    let mut xclip = Command::new("xclip");
    xclip.args(["-quiet", "-selection", "clipboard"]).arg(folder.join("copied")).env("DISPLAY", &desktop.display);
    let _clipboard = Process(xclip.stderr(Stdio::null()).spawn().expect(PACKAGES));
    wait_for("the pasted scene", || {
        desktop.xdotool("key ctrl+v sleep 0.5");
        desktop.title().starts_with("my scene.toml").then_some(())
    });
}

#[test]
fn a_take_is_saved_on_a_desktop_with_no_file_dialog() {
    let desktop = Desktop::start();
    let folder = desktop.folder.path();
    // No portal answers on this bus, and there is no `zenity` on this path.
    let bus = format!("unix:path={}/no-bus", folder.display());
    let _program = open_empty(&desktop, |command| command.env("DBUS_SESSION_BUS_ADDRESS", bus).env("PATH", folder));
    desktop.expect_new_view("a dialog", "key ctrl+s");
    wait_for("the take", || {
        desktop.xdotool("sleep 0.5 key Return");
        folder.join("empty-take.toml").exists().then_some(())
    });
}
