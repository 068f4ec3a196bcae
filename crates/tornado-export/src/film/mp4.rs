//! MP4 films, which ffmpeg encodes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;
use tornado_render::Picture;

use super::Encoder;
use crate::failure::Failure;
use crate::files::{self, Output};

/// Encoders that builds of ffmpeg have, best first, each with its options for a good picture.
const CODECS: [(&str, &str); 3] = [("libx264", "-crf 18"), ("libopenh264", "-b:v 12M"), ("mpeg4", "-q:v 2")];
/// What every player shows right, even before it has the whole file.
const COMPATIBLE: &str = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 \
                          -color_trc bt709 -movflags +faststart";
const FILM: &str = "film.mp4";
const LOG: &str = "ffmpeg.log";

pub struct Mp4 {
    ffmpeg: Child,
    /// ffmpeg works in a folder of its own, so it never sees the user's path and cannot leave a file there.
    folder: TempDir,
}

impl Mp4 {
    pub fn new([width, height]: [u32; 2], fps: f64) -> Result<Self, Failure> {
        if width % 2 + height % 2 > 0 {
            let even = format!("{}x{}", width.next_multiple_of(2), height.next_multiple_of(2));
            return Err(Failure::input(format!("--size {width}x{height}: an MP4 needs even sides, such as {even}")));
        }
        let (codec, quality) = best_codec()?;
        let arguments = format!(
            "-v error -f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {fps} -i - \
             -c:v {codec} {quality} {COMPATIBLE} {FILM}"
        );
        let start = || {
            let folder = files::scratch_folder()?;
            let mut command = Command::new("ffmpeg");
            command.args(arguments.split_whitespace()).current_dir(&folder);
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(folder.path().join(LOG))?);
            Ok(Self { ffmpeg: command.spawn()?, folder })
        };
        start().map_err(|error: io::Error| Failure::other(format!("cannot start ffmpeg: {error}")))
    }

    fn failure(&mut self) -> Failure {
        let status = self.ffmpeg.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let log = fs::read_to_string(self.folder.path().join(LOG)).unwrap_or_default();
        Failure::other(format!("ffmpeg failed ({status}). A .gif needs no ffmpeg.\n{}", log.trim()))
    }
}

impl Encoder for Mp4 {
    fn add(&mut self, picture: &Picture, _: &mut Output) -> Result<(), Failure> {
        match self.ffmpeg.stdin.as_mut().map(|input| input.write_all(&picture.rgba)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.failure()),
        }
    }

    fn finish(mut self: Box<Self>, output: &mut Output) -> Result<(), Failure> {
        // Waiting closes ffmpeg's input first, which ends the film.
        if !self.ffmpeg.wait().is_ok_and(|status| status.success()) {
            return Err(self.failure());
        }
        output.fill(|out| io::copy(&mut File::open(self.folder.path().join(FILM))?, out).map(drop))
    }
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        // Either fails only if ffmpeg has ended already.
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}

fn best_codec() -> Result<(&'static str, &'static str), Failure> {
    let hint =
        "Install it (`sudo apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`), or write a .gif";
    let listing = Command::new("ffmpeg").args(["-v", "error", "-encoders"]).output().map_err(|error| {
        let cause = if error.kind() == ErrorKind::NotFound {
            "is not on the PATH".into()
        } else {
            format!("does not run: {error}")
        };
        Failure::other(format!("an MP4 needs ffmpeg, which {cause}.\n{hint}"))
    })?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let best = CODECS.into_iter().find(|(codec, _)| listing.split_whitespace().any(|word| word == *codec));
    best.ok_or_else(|| Failure::other(format!("an MP4 needs an ffmpeg that has an H.264 or MPEG-4 encoder.\n{hint}")))
}
