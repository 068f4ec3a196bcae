//! The sound of a whole film.

use std::io::{self, Cursor, Write};

use super::{RATE, Sample};

#[derive(Default)]
pub struct Soundtrack(Vec<[i16; 2]>);

impl Soundtrack {
    /// It is held in memory, at 12 MB a minute.
    pub const LONGEST_SECONDS: f64 = 3600.0;

    pub fn extend(&mut self, samples: &[Sample]) {
        self.0.extend(samples.iter().map(|sample| sample.map(|side| (side * f32::from(i16::MAX)).round() as i16)));
    }

    pub fn write_wav(&self, mut out: impl Write) -> io::Result<()> {
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        // The writer goes back to its header, which a pipe cannot.
        let mut file = Cursor::new(Vec::new());
        let written = hound::WavWriter::new(&mut file, spec).and_then(|mut writer| {
            self.0.as_flattened().iter().try_for_each(|&side| writer.write_sample(side))?;
            writer.finalize()
        });
        written.map_err(io::Error::other).and_then(|()| out.write_all(file.get_ref()))
    }
}
