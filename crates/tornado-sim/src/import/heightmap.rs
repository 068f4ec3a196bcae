//! Heights from a greyscale picture.

use super::picture;
use crate::{Error, Files, Result, support::memory};
use image::DynamicImage;
use std::path::Path;

const MOST_PIXELS_A_SIDE: u32 = 8193;
const MOST_BYTES: u64 = 1 << 30;
/// How far a pixel's red, green and blue may differ, as a share of white. Editors save grey as colour, and dither it.
const MOST_TINT: f64 = 0.05;
/// A picture that uses less of the way from black to white probably holds metres, not shares of `range`.
const LEAST_CONTRAST: f64 = 0.05;

/// How many pixels there are across and down, and their heights, row by row.
pub(crate) fn read(
    path: &Path,
    range: [f64; 2],
    files: &Files,
    warnings: &mut Vec<String>,
) -> Result<([u32; 2], Vec<f32>)> {
    let in_file = |error: Error| error.in_file(path);
    let image = picture::decode(&files.read(path, MOST_BYTES)?, check_size).map_err(in_file)?;
    let heights = heights(&image, range).map_err(in_file)?;
    let doubts = [doubt_about_alpha(&image), doubt_about_contrast(&heights, range)];
    warnings.extend(doubts.into_iter().flatten().map(|doubt| format!("{}: {doubt}", path.display())));
    Ok(([image.width(), image.height()], heights))
}

/// Each pixel's bytes, and how many of them make a sample.
fn pixels(image: &DynamicImage) -> (impl Iterator<Item = &[u8]>, usize) {
    let bytes = usize::from(image.color().bytes_per_pixel());
    (image.as_bytes().chunks_exact(bytes), bytes / usize::from(image.color().channel_count()))
}

fn level(sample: &[u8]) -> f64 {
    sample.try_into().map_or(sample[0].into(), u16::from_ne_bytes).into()
}

fn heights(image: &DynamicImage, [black, white]: [f64; 2]) -> Result<Vec<f32>> {
    let ((pixels, width), colours) = (pixels(image), if image.color().has_color() { 3 } else { 1 });
    let most = if width == 2 { 65535.0 } else { 255.0 };
    let height = |(index, pixel): (usize, &[u8])| {
        let levels = || pixel.chunks_exact(width).take(colours).map(level);
        let grey = levels().sum::<f64>() / colours as f64;
        if levels().any(|level| (level - grey).abs() > MOST_TINT * most) {
            let (x, y) = (index % image.width() as usize, index / image.width() as usize);
            return Err(Error::input(format!("the pixel at {x}, {y} has a colour; save the heights in greyscale")));
        }
        Ok((black + (white - black) * (grey / most)) as f32)
    };
    pixels.enumerate().map(height).collect()
}

fn doubt_about_alpha(image: &DynamicImage) -> Option<String> {
    let (pixels, width) = image.color().has_alpha().then(|| pixels(image))?;
    let clear = pixels.filter(|pixel| pixel[pixel.len() - width..].iter().any(|&byte| byte < u8::MAX)).count();
    (clear > 0).then(|| format!("{clear} pixels are transparent, and count by their grey alone. Fill in missing data"))
}

fn doubt_about_contrast(heights: &[f32], [black, white]: [f64; 2]) -> Option<String> {
    let widen = |(low, high): (f32, f32), &height: &f32| (low.min(height), high.max(height));
    let (low, high) = heights.iter().fold((f32::MAX, f32::MIN), widen);
    (f64::from(high - low) < LEAST_CONTRAST * (white - black).abs().min(100.0)).then(|| {
        format!("its heights run only from {low:.2} to {high:.2} m. `range` gives those of pure black and pure white")
    })
}

fn check_size([across, down]: [u32; 2]) -> Result<()> {
    if across.min(down) < 2 || across.max(down) > MOST_PIXELS_A_SIDE {
        let limits = format!("each side must be from 2 to {MOST_PIXELS_A_SIDE}");
        return Err(Error::input(format!("it is {across} by {down} pixels, and {limits}; resize it")));
    }
    memory::ensure_room(u64::from(across * down) * 12, "its heights", "use a smaller image")
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{GrayAlphaImage, GrayImage, ImageBuffer, ImageFormat, Luma};

    fn warnings(image: impl Into<DynamicImage>, range: [f64; 2]) -> Vec<String> {
        let (mut png, mut files, mut warnings) = (std::io::Cursor::new(Vec::new()), Files::in_memory(), Vec::new());
        image.into().write_to(&mut png, ImageFormat::Png).unwrap();
        files.insert("hills.png", png.into_inner());
        read("hills.png".as_ref(), range, &files, &mut warnings).unwrap();
        warnings
    }

    #[test]
    fn missing_data_gets_a_warning_and_an_opaque_picture_none() {
        let with_alpha = |alpha| GrayAlphaImage::from_raw(2, 2, vec![0, alpha, 0, alpha, 99, 255, 255, 255]).unwrap();
        let [warning] = &warnings(with_alpha(0), [0.0, 20.0])[..] else { panic!("not one warning") };
        assert!(warning.starts_with("hills.png: 2 pixels are transparent"), "{warning}");
        assert_eq!(warnings(with_alpha(255), [0.0, 20.0]), [""; 0]);
    }

    #[test]
    fn a_picture_of_metres_gets_a_warning_until_its_range_says_so() {
        let metres = || ImageBuffer::<Luma<u16>, _>::from_raw(2, 2, vec![210, 225, 240, 260]).unwrap();
        let [warning] = &warnings(metres(), [0.0, 20.0])[..] else { panic!("not one warning") };
        assert!(warning.contains("from 0.06 to 0.08 m") && warning.contains("`range`"), "{warning}");
        assert_eq!(warnings(metres(), [-5000.0, 5000.0]), [""; 0]);
        assert_eq!(warnings(GrayImage::from_raw(2, 2, vec![0, 9, 99, 255]).unwrap(), [20.0, 0.0]), [""; 0]);
    }
}
