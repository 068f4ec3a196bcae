//! Heights from a greyscale PNG.

use crate::{
    Error, Result,
    support::{memory, text},
};
use png::{BitDepth, Decoder, Limits, Transformations};
use std::{io::Cursor, path::Path};

const MOST_PIXELS_A_SIDE: u32 = 8193;
const MOST_BYTES: u64 = 1 << 30;
/// How far a pixel's red, green and blue may differ, as a share of white. Editors save grey as colour, and dither it.
const MOST_TINT: f64 = 0.05;

/// How many pixels there are across and down, and their heights, row by row.
pub(crate) fn read(path: &Path, range: [f64; 2]) -> Result<([u32; 2], Vec<f32>)> {
    decode(&text::read_bytes(path, MOST_BYTES)?, range).map_err(|error| error.in_file(path))
}

fn decode(file: &[u8], [black, white]: [f64; 2]) -> Result<([u32; 2], Vec<f32>)> {
    let unreadable = |error: png::DecodingError| {
        let cause = error.to_string();
        Error::input(format!("this is not a whole PNG ({}); save it again as one", cause.trim_end_matches('.')))
    };
    let mut decoder = Decoder::new_with_limits(Cursor::new(file), Limits { bytes: 64 << 20 });
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let counts = checked_size(reader.info().size())?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;

    let (width, most) = if frame.bit_depth == BitDepth::Sixteen { (2, 65535.0) } else { (1, 255.0) };
    let colours = if frame.color_type.samples() < 3 { 1 } else { 3 };
    let height = |(index, pixel): (usize, &[u8])| {
        let level = |sample: &[u8]| sample.iter().fold(0.0, |sum, &byte| sum * 256.0 + f64::from(byte));
        let levels = || pixel.chunks_exact(width).take(colours).map(level);
        let grey = levels().sum::<f64>() / colours as f64;
        if levels().any(|level| (level - grey).abs() > MOST_TINT * most) {
            let (x, y) = (index % counts[0] as usize, index / counts[0] as usize);
            return Err(Error::input(format!("the pixel at {x}, {y} has a colour; save the heights in greyscale")));
        }
        Ok((black + (white - black) * (grey / most)) as f32)
    };
    let pixels = bytes[..frame.buffer_size()].chunks_exact(width * frame.color_type.samples());
    Ok((counts, pixels.enumerate().map(height).collect::<Result<_>>()?))
}

fn checked_size((across, down): (u32, u32)) -> Result<[u32; 2]> {
    if across.min(down) < 2 || across.max(down) > MOST_PIXELS_A_SIDE {
        let limits = format!("each side must be from 2 to {MOST_PIXELS_A_SIDE}");
        return Err(Error::input(format!("it is {across} by {down} pixels, and {limits}; resize it")));
    }
    memory::ensure_room(u64::from(across * down) * 12, "its heights", "use a smaller image")?;
    Ok([across, down])
}
