//! Sound, and a camera that stands.

use std::process::Command;

use crate::desk::Desk;

#[test]
fn a_film_and_a_wav_have_the_same_sound_for_as_long_as_the_pictures() {
    let desk = Desk::new();
    let shot = "render cottage --from 4 --seconds 5 --speed 0.5 --fps 2 --size 64x36 --quality low";
    desk.succeed(&format!("{shot} --sound --caption -100% --overlay clock,wind,wind-here,rating -o film.mp4"));
    assert_eq!(desk.json(&format!("{shot} -o sound.wav"))["seconds"], 2.0);
    let [film, alone] = ["film.mp4", "sound.wav"].map(|name| {
        let mut decode = Command::new("ffmpeg");
        let bytes =
            decode.arg("-i").arg(desk.path(name)).args(["-ac", "1", "-f", "f32le", "-"]).output().unwrap().stdout;
        Vec::from_iter(bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)))
    });
    let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    assert!(alone.len().abs_diff(96_000) <= 1 && film.len().abs_diff(96_000) < 2048, "{} {}", alone.len(), film.len());
    let power = product(&alone, &alone);
    assert!(power > 96.0 && (product(&film, &film) / power - 1.0).abs() < 0.2);
    // AAC replaces some noise with its own. Out of step by a frame, they would have nothing in common.
    assert!(product(&film, &alone) > 0.4 * power);
    assert_eq!(desk.files(), 2);
    desk.refuse("render cottage --sound -o film.gif", ".wav");
    desk.refuse("render cottage --seconds 4000 -o long.wav", "an hour");
}
