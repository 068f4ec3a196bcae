//! Running a world past a camera, for its pictures and its sound.

use tornado_export::Failure;
use tornado_export::film::{self, Exposure, Overlays};
use tornado_export::sound::{Sound, Soundtrack};
use tornado_export::timing::Timing;
use tornado_render::{Camera, Capture, Colouring, Frame, Look, Models, Renderer, Shot};
use tornado_sim::{TICK_SECONDS, World};

use super::reel::FilmOutputs;
use crate::console;

/// What happens is noted every so many ticks.
const SLICE_TICKS: u64 = 5;
/// A blurred picture is the mean of so many.
const BLUR_SAMPLES: u32 = 8;

pub struct Shoot<'a> {
    world: World,
    shot: Shot,
    timing: &'a Timing,
    /// The tick that times count from.
    start: u64,
    capture: Capture,
    overlays: Overlays,
    /// With the speed at which the scene plays.
    sound: Option<(Sound, f64, Soundtrack)>,
    /// Nothing before the first picture.
    shown: Option<Shown>,
}

impl<'a> Shoot<'a> {
    /// Runs the world up to the first frame.
    pub fn new(world: World, shot: Shot, timing: &'a Timing, overlays: Overlays, sound_speed: Option<f64>) -> Self {
        let (start, first) = (world.ticks(), timing.moment(0));
        let seconds = ((start + first.ticks) as f64 + f64::from(first.fraction - 1.0)) * TICK_SECONDS;
        let sound = sound_speed.map(|speed| (Sound::new(seconds), speed, Soundtrack::default()));
        let mut shoot = Self { world, shot, timing, start, capture: Capture::default(), overlays, sound, shown: None };
        shoot.note();
        let lead_in = console::progress("Simulating", first.ticks);
        shoot.advance(first.ticks, |ticks| lead_in.inc(ticks));
        shoot
    }

    fn advance(&mut self, ticks: u64, progress: impl Fn(u64)) {
        while self.world.ticks() < self.start + ticks {
            let slice =
                if self.shot.look.trails { 1 } else { SLICE_TICKS.min(self.start + ticks - self.world.ticks()) };
            self.world.run(slice);
            self.note();
            progress(slice);
        }
    }

    fn note(&mut self) {
        self.capture.record_track(&self.world);
        self.overlays.follow(&self.world);
        if let Some((sound, speed, track)) = &mut self.sound {
            track.extend(&sound.listen(&self.world, &Camera::steady(&self.world, 1.0), *speed));
        }
    }

    /// Takes one of each moment. A shutter stays open for so many ticks after that.
    pub fn take_pictures(
        &mut self,
        renderer: &mut Renderer,
        shutter: Option<f64>,
        reel: &mut FilmOutputs,
    ) -> Result<(), Failure> {
        let (mut frame, samples, credit) = (Frame::default(), shutter.map_or(1, |_| BLUR_SAMPLES), self.world.credit());
        for number in console::progress("Rendering", self.timing.frames).wrap_iter(0..self.timing.frames) {
            let (mut exposure, mut fraction) = (Exposure::default(), 1.0);
            for sample in 0..samples {
                let moment =
                    self.timing.moment_after(number, shutter.unwrap_or(0.0) * f64::from(sample) / f64::from(samples));
                self.advance(moment.ticks, drop);
                (self.shot.camera, fraction) = (Camera::of(&self.world, moment.fraction), moment.fraction);
                self.capture.read(&self.world, &self.shot, None, &mut frame);
                exposure.add(&renderer.picture(&frame, fraction)?);
                if sample == samples / 2 {
                    reel.add_depth(number, self.shot.size, || Ok(renderer.depth(&self.shot, fraction)?))?;
                }
            }
            let (mut picture, shown) = (exposure.develop(), self.shown.get_or_insert_default());
            shown.lacks_legend |= frame.legend().is_some_and(|legend| !film::stamp_legend(legend, &mut picture));
            shown.note(&self.world, &self.shot.look);
            credit.iter().for_each(|credit| film::stamp_credit(credit, &mut picture));
            self.overlays.stamp(&self.world, &self.shot.camera, fraction, &mut picture);
            reel.add(number, &picture)?;
        }
        Ok(())
    }

    /// Returns the sound, to the end of the last frame, and warnings.
    pub fn finish(mut self) -> (Option<Soundtrack>, Vec<String>) {
        if self.sound.is_some() {
            let end = self.timing.moment(self.timing.frames).ticks;
            let progress = console::progress("Listening", (self.start + end).saturating_sub(self.world.ticks()));
            self.advance(end, |ticks| progress.inc(ticks));
        }
        let idle = self.shown.iter().flat_map(|shown| shown.idle_options(&self.shot.look));
        let warnings = self.world.notices().iter().map(ToString::to_string).chain(idle).collect();
        (self.sound.map(|(.., track)| track), warnings)
    }
}

/// What the options had to act on, in any of the pictures.
#[derive(Default)]
struct Shown {
    tornado: bool,
    lerp: bool,
    faces: bool,
    bars_or_bodies: bool,
    lacks_legend: bool,
}

impl Shown {
    fn note(&mut self, world: &World, look: &Look) {
        self.tornado |= world.funnels().next().is_some();
        self.lerp |= world.lerp_centres().next().is_some();
        self.faces = self.faces || look.models != Models::Faces && world.faces().next().is_some();
        self.bars_or_bodies |= world.chunks().len() + world.bodies().len() > 0;
    }

    fn idle_options(&self, look: &Look) -> impl Iterator<Item = String> {
        let faults = [
            (look.wind && !self.tornado, "--wind shows nothing: there is no tornado"),
            (look.zones && !self.lerp, "--zones shows nothing: no tornado has the model `lerp`"),
            (look.trails && !self.lerp, "--trails shows nothing: no tornado has the model `lerp`"),
            (look.models != Models::Faces && !self.faces, "--models has no effect: no structure has faces"),
            (
                look.colouring != Colouring::Natural && !self.bars_or_bodies,
                "--colour has no effect: there are no bars or bodies",
            ),
            (self.lacks_legend, "the legend is left out, as it would cover too much. Give a larger --size"),
        ];
        faults.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text.into())
    }
}
