//! `render`, with its files read back by ffmpeg.

use std::process::Command;

use crate::desk::Desk;

const SMALL: &str = "--size 96x54 --quality low";

/// The frames of a picture or a film, in grey.
fn frames(desk: &Desk, name: &str) -> Vec<Vec<u8>> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(desk.path(name)).args("-vsync 0 -f rawvideo -pix_fmt gray -".split(' '));
    let pixels = ffmpeg.output().expect("ffmpeg, which `scripts/setup --tests` installs").stdout;
    pixels.chunks(96 * 54).map(<[u8]>::to_vec).collect()
}

fn difference(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn a_film_shows_what_stills_of_the_same_moments_show() {
    let desk = Desk::new();
    let [first, last] = [10, 13].map(|seconds| {
        desk.succeed(&format!("render town {SMALL} --seconds {seconds} -o still.png"));
        frames(&desk, "still.png").remove(0)
    });
    assert!(difference(&first, &last) > 8.0);
    for name in ["film.gif", "-film:1.MP4"] {
        let report =
            desk.json(&format!("render town {SMALL} --from 10 --seconds 13.5 --fps 4 --speed 2 --output={name}"));
        let film = frames(&desk, name);
        assert_eq!((film.len(), report["frames"].as_u64()), (7, Some(7)), "{name}");
        let errors = [difference(&film[0], &first), difference(&film[6], &last)];
        assert!(errors.iter().all(|&error| error < 5.0), "{name}: {errors:?}");
    }
}

#[test]
fn what_cannot_be_rendered_is_refused_before_the_work() {
    let desk = Desk::new();
    for (options, naming) in [
        ("-o film.avi", ".mp4"),
        ("-o film.mp4 --size 97x54", "98x54"),
        ("-o film.gif --fps 60", "--fps"),
        ("-o film.gif --fps 0", "--fps"),
        ("-o film.gif --from 40", "--seconds"),
        ("-o film.gif --seconds 1e9", "frames"),
        ("-o still.png --size 0x0", "--size"),
    ] {
        desk.refuse(&format!("render town {options}"), naming);
    }
    let done = desk.command("render town -o film.mp4").env("PATH", desk.path("")).output().unwrap();
    assert!(done.status.code() == Some(1) && String::from_utf8_lossy(&done.stderr).contains("install ffmpeg"));
    assert_eq!(desk.files(), 0);
}

#[cfg(unix)]
#[test]
fn an_interrupted_film_leaves_the_old_file_and_nothing_else() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let desk = Desk::new();
    // The warning that the air is calm tells that the work has begun.
    desk.write("calm.toml", "version = 1\n[[structure]]\nkind = 'lattice'\ncells = [2, 2, 2]");
    for (before, film) in (1..).zip(["film.gif", "film.mp4"]) {
        desk.write(film, "the old film");
        let line = format!("render calm.toml --seconds 20000 --size 64x36 --style plain -o {film}");
        let mut render = desk.command(&line).stderr(Stdio::piped()).spawn().unwrap();
        let mut remarks = BufReader::new(render.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(remarks.any(|remark| remark.contains("calm")));
        assert!(Command::new("kill").args(["-INT", &render.id().to_string()]).status().unwrap().success());
        assert!(!render.wait().unwrap().success());
        assert_eq!((desk.read(film).as_str(), desk.files()), ("the old film", before + 1));
    }
}

#[test]
fn an_option_that_has_no_effect_is_named_in_a_warning() {
    let desk = Desk::new();
    let warnings = |line: &str| {
        let done = desk.command(&format!("render {line} --ticks 2 --style plain --quality low")).output().unwrap();
        assert!(done.status.success(), "{done:?}");
        String::from_utf8(done.stderr).unwrap()
    };
    desk.write("empty.toml", "version = 2\nkey = [{ at = 0.02, remove_structure = 77 }]");
    let options = "--from 0.01 --fps 50 --speed 0.5 --wind --zones --models frame --colour speed";
    let idle = warnings(&format!("empty.toml {options} --size 96x54 -o still.png"));
    for name in options.split(' ').filter(|word| word.starts_with("--")).chain(["--size", "77"]) {
        assert!(idle.contains(name), "{name}: {idle}");
    }
    desk.write(
        "full.toml",
        "version = 1\ntornado = [{ model = 'lerp' }]\nsolver.kind = 'physical'\n[[structure]]\nkind = 'house'",
    );
    let acting = warnings(&format!("full.toml {options} --size 480x360 -o film.gif"));
    assert!(!acting.contains("--"), "{acting}");
}
