//! Outputs harm no other file, and limits of the shell give clean errors.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::desk::Desk;

const CUBES: &str = "tornado run town --ticks 0 --set tornado.0.funnel.cubes=2 --cubes";
const FILM: &str = "render house --ticks 10 --size 96x54 --quality low -o";

impl Desk {
    /// The exit status and the standard error of a script in which `tornado` is the program.
    fn shell(&self, script: &str) -> (Option<i32>, String) {
        let script = format!("tornado() {{ \"$0\" \"$@\"; }}; {script}");
        let mut shell = Command::new("sh");
        let done = shell.args(["-c", &script, env!("CARGO_BIN_EXE_tornado")]).current_dir(&self.0).output().unwrap();
        (done.status.code(), String::from_utf8_lossy(&done.stderr).into_owned())
    }

    #[track_caller]
    fn script_ends(&self, script: &str, status: i32, naming: &str) {
        let (own, message) = self.shell(script);
        assert!(own == Some(status) && message.contains(naming), "`{script}` gave {own:?}: {message}");
    }
}

#[test]
fn a_file_that_the_shell_opened_is_added_to_where_the_shell_left_it() {
    let desk = Desk::new();
    desk.script_ends(&format!("{CUBES} plain.csv"), 0, "");
    symlink("/dev/stdout", desk.path("link")).unwrap();
    let mut ways =
        vec!["/dev/stdout >&3", "/dev/fd/1 >&3", "/dev/fd/3", "link >&3", "log >&3", "/dev/stdout | cat >&3"];
    ways.extend(cfg!(target_os = "linux").then_some("/proc/self/fd/3"));
    for (way, redirection) in ways.into_iter().flat_map(|way| [(way, ">"), (way, ">>")]) {
        desk.write("log", "");
        desk.script_ends(&format!("{{ echo before >&3; {CUBES} {way}; echo after >&3; }} 3{redirection} log"), 0, "");
        assert_eq!(desk.read("log"), format!("before\n{}after\n", desk.read("plain.csv")), "{way} {redirection}");
    }
    desk.script_ends(&format!("mkfifo pipe; cat pipe > read.csv & {CUBES} pipe && wait"), 0, "");
    assert_eq!(desk.read("read.csv"), desk.read("plain.csv"));
}

#[test]
fn a_descriptor_that_cannot_be_written_is_refused() {
    let desk = Desk::new();
    desk.write("kept", "kept");
    desk.script_ends(&format!("{CUBES} /dev/stdin < kept"), 2, "not open for writing");
    desk.script_ends(&format!("{CUBES} /dev/fd/9 9>&-"), 2, "not open for writing");
    desk.script_ends(&format!("{CUBES} /dev/null --bars /dev/null"), 0, "");
    assert_eq!(desk.read("kept"), "kept");
}

#[test]
fn no_command_writes_over_a_file_that_a_model_refers_to() {
    let desk = Desk::new();
    let inputs = ["paint.mtl", "wall.png", "bumps.png", "mine.toml"];
    desk.write("tent.obj", "mtllib paint.mtl\nv 0 0 0\nv 4 0 0\nv 2 3 0\nusemtl m\nf 1 2 3");
    desk.write("plain.obj", "v 0 0 0\nv 4 0 0\nv 2 3 0\nf 1 2 3");
    desk.write("paint.mtl", "newmtl m\nmap_Kd wall.png\nbump bumps.png");
    ["wall.png", "bumps.png"].iter().for_each(|name| desk.write(name, "a picture"));
    desk.write("mine.toml", "version = 2\nkey = [{ at = 99, add_structure = { kind = 'mesh', file = 'tent.obj' } }]");
    fs::hard_link(desk.path("paint.mtl"), desk.path("twin.csv")).unwrap();
    symlink("paint.mtl", desk.path("link.glb")).unwrap();
    desk.succeed("run tent.obj --ticks 0 --save tent.snapshot");
    desk.succeed("run mine.toml --ticks 0 --save mine.snapshot");
    let before = (inputs.map(|name| desk.read(name)), desk.files());
    for line in [
        "run tent.obj --bars paint.mtl",
        "run tent.obj --bars twin.csv",
        "run tent.obj --map bumps.png",
        "run tent.snapshot --map wall.png",
        "run mine.toml --map wall.png",
        "run mine.snapshot --map wall.png",
        "run mine.toml --cubes /dev/stdout >> mine.toml",
        "bake tent.obj -o link.glb",
        "render tent.obj --size 8x8 -o wall.png",
        "sweep plain.obj --vary structure.0.file=plain.obj,tent.obj,./plain.obj --plot wall.png",
    ] {
        desk.script_ends(&format!("tornado {line} --ticks 1"), 2, "is read from this file");
    }
    assert_eq!((inputs.map(|name| desk.read(name)), desk.files()), before);
}

#[test]
fn a_limit_on_the_size_of_files_leaves_every_earlier_file_and_nothing_else() {
    let desk = Desk::new();
    let names = ["a.csv", "b.csv", "a.png", "a.snapshot", "a.glb", "a.usda", "a.gif", "a.mp4"];
    names.iter().for_each(|name| desk.write(name, "earlier"));
    for line in [
        "run town --ticks 1 --bodies a.csv --bars b.csv",
        "run town --ticks 1 --map a.png",
        "run town --ticks 1 --save a.snapshot",
        "bake town --ticks 1 -o a.glb",
        "bake town --ticks 1 -o a.usda",
        "sweep house --ticks 1 --seeds 1 --vary gravity=9 -o a.csv --plot a.png",
        &format!("{FILM} a.gif"),
        &format!("{FILM} a.mp4"),
    ] {
        desk.script_ends(&format!("ulimit -f 1; tornado {line}"), 1, "ulimit -f");
    }
    assert_eq!((names.map(|name| desk.read(name)), desk.files()), (["earlier"; 8].map(String::from), 8));
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_memory_is_heeded_before_the_work() {
    let script = "ulimit -v 1000000; tornado inspect city --threads 1 --set structure.0.bars";
    Desk::new().script_ends(&format!("{script}=100000000"), 2, "GB of memory");
    Desk::new().script_ends(&format!("{script}=1000"), 0, "");
}

#[test]
fn only_a_stream_needs_the_temporary_folder_and_its_lack_is_named() {
    let desk = Desk::new();
    for (line, format) in [(FILM, "mp4"), ("bake house --ticks 1 -o", "glb")] {
        symlink("/dev/null", desk.path(&format!("stream.{format}"))).unwrap();
        desk.script_ends(&format!("export TMPDIR=gone; tornado {line} file.{format}"), 0, "");
        desk.script_ends(&format!("export TMPDIR=gone; tornado {line} stream.{format}"), 1, "TMPDIR");
    }
    assert_eq!(desk.files(), 4);
}

#[test]
fn a_film_has_its_colours_tagged_and_one_that_is_not_h264_gets_a_warning() {
    let desk = Desk::new();
    let probe = "ffprobe -v error -of csv -show_entries stream=codec_name,color_space,color_transfer,color_primaries";
    let film = format!("tornado {FILM} a.mp4 && {probe} a.mp4 >&2");
    let (_, remarks) = desk.shell(&film);
    assert!(remarks.contains("h264,bt709,bt709,bt709") && !remarks.contains("H.264"), "{remarks}");

    desk.write("ffmpeg", "#!/bin/sh\ncase \"$*\" in *-encoders) echo mpeg4;; *) exec \"$REAL\" \"$@\";; esac");
    let (_, remarks) =
        desk.shell(&format!("chmod +x ffmpeg; export REAL=$(command -v ffmpeg) PATH=$PWD:$PATH; {film}"));
    assert!(remarks.contains("mpeg4,") && remarks.contains("no H.264 encoder"), "{remarks}");
}
