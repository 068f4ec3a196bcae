//! GIF films. Each frame has its own palette, and holds only the pixels that have visibly changed.

use std::io::{self, Write};

use color_quant::NeuQuant;
use tornado_render::Picture;

use super::Encoder;
use crate::failure::Failure;
use crate::files::Output;
use crate::sound::Soundtrack;

/// Browsers slow down a GIF whose frames are shorter than two hundredths of a second.
const MAX_FPS: f64 = 50.0;
/// The palette's last index leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// A pixel whose colour is this close to the right one, by `difference`, is left alone.
const CLOSE_ENOUGH: u32 = 4 * 4 * 9;

type Rgba = [u8; 4];

pub struct Gif {
    /// Writes to memory, which is emptied into the output after every frame.
    encoder: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    fps: f64,
    frames: u64,
    /// What a viewer shows by now.
    shown: Vec<Option<Rgba>>,
}

impl Gif {
    pub fn new(size: [u32; 2], fps: f64) -> Result<Self, Failure> {
        if fps > MAX_FPS {
            return Err(Failure::input(format!(
                "--fps {fps}: a GIF plays at most {MAX_FPS}. Lower it, or write an .mp4"
            )));
        }
        let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
            return Err(Failure::input(format!("--size: a GIF has at most {} pixels a side", u16::MAX)));
        };
        let failed = |error: gif::EncodingError| Failure::other(format!("cannot start the GIF: {error}"));
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        Ok(Self { encoder, size: [width, height], fps, frames: 0, shown: Vec::new() })
    }

    fn frame(&mut self, pixels: &[Rgba]) -> gif::Frame<'static> {
        self.shown.resize(pixels.len(), None);
        let error = |shown: Option<Rgba>, wanted| shown.map_or(u32::MAX, |shown| difference(shown, wanted));
        let stale = pixels.iter().zip(&self.shown).filter(|&(&wanted, &shown)| error(shown, wanted) > CLOSE_ENOUGH);
        let palette = GifPalette::of(&stale.map(|(&wanted, _)| wanted).collect::<Vec<_>>());

        let mut last = UNCHANGED;
        let choose = |(&wanted, shown): (&Rgba, &mut Option<Rgba>)| {
            let error_of = |index| error(if index == UNCHANGED { *shown } else { Some(palette.colour(index)) }, wanted);
            // Runs of one index compress best, and the unchanged index makes the longest.
            last = [UNCHANGED, last].into_iter().find(|&index| error_of(index) <= CLOSE_ENOUGH).unwrap_or_else(|| {
                let nearest = palette.nearest(wanted);
                if error_of(nearest) < error_of(UNCHANGED) { nearest } else { UNCHANGED }
            });
            if last != UNCHANGED {
                *shown = Some(palette.colour(last));
            }
            last
        };
        let indices: Vec<u8> = pixels.iter().zip(&mut self.shown).map(choose).collect();

        let [width, height] = self.size;
        let mut frame = gif::Frame::from_palette_pixels(width, height, indices, palette.rgb(), Some(UNCHANGED));
        (frame.dispose, frame.delay) = (gif::DisposalMethod::Keep, self.next_delay());
        frame
    }

    /// Delays are whole hundredths of a second, so they vary to keep the film on time.
    fn next_delay(&mut self) -> u16 {
        let start = |frame: u64| (100.0 * frame as f64 / self.fps).round();
        self.frames += 1;
        (start(self.frames) - start(self.frames - 1)) as u16
    }
}

impl Encoder for Gif {
    fn add(&mut self, picture: &Picture, output: &mut Output) -> Result<(), Failure> {
        let frame = self.frame(picture.rgba.as_chunks().0);
        output.fill(|out| {
            self.encoder.write_frame(&frame).map_err(io::Error::other)?;
            out.write_all(&std::mem::take(self.encoder.get_mut()))
        })
    }

    fn finish(self: Box<Self>, _: Option<&Soundtrack>, output: &mut Output) -> Result<(), Failure> {
        output.fill(|out| out.write_all(&self.encoder.into_inner().map_err(io::Error::other)?))
    }
}

struct GifPalette(NeuQuant);

impl GifPalette {
    fn of(pixels: &[Rgba]) -> Self {
        /// The quantiser learns well from about this many pixels, and badly from far fewer.
        const SAMPLES: usize = 30_000;
        let repeated: Vec<Rgba> = pixels.iter().copied().cycle().take(pixels.len().max(SAMPLES)).collect();
        Self(NeuQuant::new((repeated.len() / SAMPLES).clamp(1, 30) as i32, UNCHANGED.into(), repeated.as_flattened()))
    }

    fn nearest(&self, colour: Rgba) -> u8 {
        self.0.index_of(&colour) as u8
    }

    fn colour(&self, index: u8) -> Rgba {
        self.0.lookup(index.into()).unwrap_or_default()
    }

    fn rgb(&self) -> Vec<u8> {
        (0..=UNCHANGED).flat_map(|index| self.colour(index).into_iter().take(3)).collect()
    }
}

/// The squared distance between colours, weighted roughly as the eye weights it.
fn difference(a: Rgba, b: Rgba) -> u32 {
    [3, 4, 2].into_iter().enumerate().map(|(i, weight)| weight * u32::from(a[i].abs_diff(b[i])).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_holds_only_what_changed_and_delays_add_up() {
        let mut film = Gif::new([16, 16], 30.0).unwrap();
        let mut pixels: Vec<Rgba> = (0..=255).map(|grey| [grey, grey, grey, 255]).collect();
        let first = film.frame(&pixels);
        pixels[40] = [200, 30, 30, 255];
        let [second, third] = [film.frame(&pixels), film.frame(&pixels)];

        assert!(!first.buffer.contains(&UNCHANGED));
        assert!(second.buffer.iter().enumerate().all(|(at, &index)| (index != UNCHANGED) == (at == 40)));
        assert_eq!(second.palette.unwrap()[3 * usize::from(second.buffer[40])..][..3], [200, 30, 30]);
        assert!(third.buffer.iter().all(|&index| index == UNCHANGED));
        assert_eq!(first.delay + second.delay + third.delay, 10);
    }
}
