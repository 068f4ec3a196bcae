//! MP4 films, which ffmpeg encodes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};

use tempfile::TempDir;
use tornado_render::Picture;

use super::Encoder;
use crate::failure::Failure;
use crate::files::Output;
use crate::sound::Soundtrack;

/// Encoders that builds of ffmpeg have, best first, each with its options for a good picture.
const CODECS: [(&str, &str); 3] = [("libx264", "-crf 18"), ("libopenh264", "-b:v 12M"), (NOT_H264, "-q:v 2")];
const NOT_H264: &str = "mpeg4";
/// What every player shows right, even before it has the whole file. From 7.1 ffmpeg takes the tags of colour from the
/// frames, and earlier from its options, so both have them.
const COMPATIBLE: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
                          setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 \
                          -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709 -movflags +faststart";
/// How ffmpeg words the faults that are the disk's, and not its own.
const DISK_FAULTS: [(&str, ErrorKind); 3] = [
    ("No space left", ErrorKind::StorageFull),
    ("uota exceeded", ErrorKind::QuotaExceeded),
    ("File too large", ErrorKind::FileTooLarge),
];
const FILM: &str = "film.mp4";
const SOUND: &str = "sound.wav";

pub struct Mp4 {
    codec: &'static str,
    arguments: String,
    /// Started by the first picture.
    ffmpeg: Option<Ffmpeg>,
}

struct Ffmpeg {
    child: Child,
    /// Its errors come through a pipe, since a full disk would have no room for them.
    log: Option<JoinHandle<Vec<u8>>>,
    /// It works in a folder of its own, so it never sees the user's path and cannot leave a file there.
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
            "-v error -xerror -f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {fps} -i - \
             -c:v {codec} {quality} {COMPATIBLE} {FILM}"
        );
        Ok(Self { codec, arguments, ffmpeg: None })
    }

    fn ffmpeg(&mut self, output: &mut Output) -> Result<&mut Ffmpeg, Failure> {
        let ffmpeg = self.ffmpeg.take().map_or_else(|| Ffmpeg::start(&self.arguments, output.scratch_folder()?), Ok)?;
        Ok(self.ffmpeg.insert(ffmpeg))
    }
}

impl Encoder for Mp4 {
    fn warning(&self) -> Option<String> {
        let text = "this ffmpeg has no H.264 encoder, so the film is MPEG-4 Part 2, which browsers do not play. \
                    Install an ffmpeg that has libx264";
        (self.codec == NOT_H264).then(|| text.to_owned())
    }

    fn add(&mut self, picture: &Picture, output: &mut Output) -> Result<(), Failure> {
        let ffmpeg = self.ffmpeg(output)?;
        match ffmpeg.child.stdin.as_mut().map(|input| input.write_all(&picture.rgba)) {
            Some(Ok(())) => Ok(()),
            _ => ffmpeg.wait(output).and(Err(Failure::other("ffmpeg ended before the film did"))),
        }
    }

    fn finish(mut self: Box<Self>, sound: Option<&Soundtrack>, output: &mut Output) -> Result<(), Failure> {
        let silent = self.ffmpeg(output)?;
        silent.wait(output)?;
        let dubbed = sound.map(|sound| silent.dub(sound, output)).transpose()?;
        let ffmpeg = dubbed.as_ref().unwrap_or(silent);
        output.fill(|out| io::copy(&mut File::open(ffmpeg.folder.path().join(FILM))?, out).map(drop))
    }
}

impl Ffmpeg {
    /// Makes a copy of its finished film that has this sound.
    fn dub(&self, sound: &Soundtrack, output: &mut Output) -> Result<Self, Failure> {
        let folder = output.scratch_folder()?;
        fs::rename(self.folder.path().join(FILM), folder.path().join("silent.mp4"))
            .and_then(|()| sound.write_wav(File::create(folder.path().join(SOUND))?))
            .map_err(|error| output.failure(&error))?;
        let arguments = format!(
            "-v error -xerror -i silent.mp4 -i {SOUND} -c:v copy -c:a aac -b:a 192k -movflags +faststart {FILM}"
        );
        let mut ffmpeg = Self::start(&arguments, folder)?;
        ffmpeg.wait(output).map(|()| ffmpeg)
    }

    fn start(arguments: &str, folder: TempDir) -> Result<Self, Failure> {
        let mut command = Command::new("ffmpeg");
        command.args(arguments.split_whitespace()).current_dir(&folder);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| Failure::other(format!("cannot start ffmpeg: {error}")))?;
        let log = child.stderr.take().map(|mut errors| {
            thread::spawn(move || {
                let mut log = Vec::new();
                // What was read before a failure is still worth showing.
                let _ = errors.read_to_end(&mut log);
                log
            })
        });
        Ok(Self { child, log, folder })
    }

    /// Closes ffmpeg's input, which ends the film, and tells whether all went well.
    fn wait(&mut self, output: &Output) -> Result<(), Failure> {
        let status = self.child.wait().map_err(|error| Failure::other(format!("ffmpeg was lost: {error}")))?;
        let log = self.log.take().and_then(|log| log.join().ok()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        // Some versions report success though the end of the file did not fit.
        match DISK_FAULTS.into_iter().find(|(words, _)| log.contains(words)) {
            Some((_, kind)) => Err(output.failure(&kind.into())),
            None if status.success() => Ok(()),
            None => Err(Failure::other(format!("ffmpeg failed ({status}). A .gif needs no ffmpeg.\n{}", log.trim()))),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // Either fails only if ffmpeg has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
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
