//! Playing sound. Nothing here is touched until sound is asked for, so the window needs no sound card.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use tornado_export::sound::{RATE, Sample};

/// After running dry, it waits for so many samples, which evens out the frames.
const LEAD: usize = RATE as usize / 8;
/// Beyond so many, the oldest are dropped, so that the sound keeps up with the picture.
const MOST_WAITING: usize = 4 * LEAD;
/// The share of the way that the level goes in a sample, as the sound starts or stops.
const FADE: f32 = 0.004;

#[derive(Default)]
struct Waiting {
    samples: VecDeque<Sample>,
    is_playing: bool,
    last: Sample,
    level: f32,
}

/// The samples between the simulation and the device.
#[derive(Clone, Default)]
pub struct Queue(Arc<Mutex<Waiting>>);

impl Queue {
    pub fn push(&self, samples: &[Sample]) {
        let waiting = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner).samples;
        waiting.extend(samples);
        waiting.drain(..waiting.len().saturating_sub(MOST_WAITING));
    }

    /// For the page, which plays them itself.
    #[cfg(target_arch = "wasm32")]
    pub fn take(&self) -> Vec<f32> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).samples.drain(..).flatten().collect()
    }

    /// It fades to silence when it has run dry.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "the page takes the samples"))]
    fn fill(&self, out: &mut [Sample]) {
        let Waiting { samples, is_playing, last, level } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for slot in out {
            *is_playing = samples.len() >= if *is_playing { 1 } else { LEAD };
            *last = samples.pop_front_if(|_| *is_playing).unwrap_or(*last);
            *level += FADE * (f32::from(*is_playing) - *level);
            *slot = last.map(|side| side * *level);
        }
    }
}

pub struct Speaker {
    pub queue: Queue,
    /// It plays until this is dropped.
    _stream: Box<dyn std::any::Any>,
}

impl Speaker {
    pub fn open() -> Result<Self, String> {
        let queue = Queue::default();
        let stream = play(queue.clone()).map_err(|error| format!("There is no sound here: {error}"))?;
        Ok(Self { queue, _stream: stream })
    }
}

type Played = Result<Box<dyn std::any::Any>, Box<dyn std::error::Error>>;

/// PipeWire speaks this protocol too.
#[cfg(all(unix, not(target_os = "macos")))]
fn play(queue: Queue) -> Played {
    use pulseaudio::AsPlaybackSource;
    use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};

    let sample_spec = SampleSpec { format: SampleFormat::Float32Le, channels: 2, sample_rate: RATE };
    let mut parameters = PlaybackStreamParams { sample_spec, channel_map: ChannelMap::stereo(), ..Default::default() };
    (parameters.buffer_attr.target_length, parameters.flags.adjust_latency) =
        ((LEAD / 2 * size_of::<Sample>()) as u32, true);
    let source = move |bytes: &mut [u8]| {
        let mut samples = vec![Sample::default(); bytes.len() / size_of::<Sample>()];
        queue.fill(&mut samples);
        bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(samples.as_flattened())
            .for_each(|(slot, side)| *slot = side.to_le_bytes());
        size_of_val(&*samples)
    };
    let client = pulseaudio::Client::from_env(c"Tornado")?;
    let stream = pollster::block_on(client.create_playback_stream(parameters, source.as_playback_source()))?;
    Ok(Box::new((stream, client)))
}

#[cfg(any(windows, target_os = "macos"))]
fn play(queue: Queue) -> Played {
    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

    let device = cpal::default_host().default_output_device().ok_or("no device plays it")?;
    let config = cpal::StreamConfig { channels: 2, sample_rate: RATE, buffer_size: cpal::BufferSize::Default };
    let stream =
        device.build_output_stream(config, move |out: &mut [f32], _| queue.fill(out.as_chunks_mut().0), drop, None)?;
    stream.play()?;
    Ok(Box::new(stream))
}

#[cfg(target_arch = "wasm32")]
fn play(_: Queue) -> Played {
    Ok(Box::new(()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_waits_for_a_lead_and_starts_and_stops_with_no_click() {
        let (queue, mut out) = (Queue::default(), vec![[9.0; 2]; 2 * LEAD]);
        queue.push(&vec![[0.5; 2]; LEAD - 1]);
        queue.fill(&mut out);
        assert!(out.iter().all(|&sample| sample == [0.0; 2]));
        queue.push(&[[0.5; 2]]);
        queue.fill(&mut out);
        assert!(out[LEAD - 1][0] > 0.49 && out[2 * LEAD - 1][0] < 1e-6);
        assert!(out.windows(2).all(|pair| (pair[0][0] - pair[1][0]).abs() < 0.01));
    }
}
