//! Motion blur: the mean of the pictures that were taken while a shutter was open.

use tornado_render::Picture;

#[derive(Default)]
pub struct Exposure {
    size: [u32; 2],
    /// Of light, which goes as the square of what a picture holds; and of opacity.
    sums: Vec<u32>,
    count: u32,
}

impl Exposure {
    pub fn add(&mut self, picture: &Picture) {
        self.sums.resize(picture.rgba.len(), 0);
        for (sums, &[red, green, blue, alpha]) in
            self.sums.as_chunks_mut::<4>().0.iter_mut().zip(picture.rgba.as_chunks().0)
        {
            let light = |part: u8| u32::from(part).pow(2) * 255 / u32::from(alpha.max(1));
            sums.iter_mut()
                .zip([light(red), light(green), light(blue), alpha.into()])
                .for_each(|(sum, part)| *sum += part);
        }
        (self.size, self.count) = (picture.size, self.count + 1);
    }

    pub fn develop(self) -> Picture {
        let pixel = |sums: &[u32; 4]| {
            let [red, green, blue, alpha] = sums.map(|sum| sum as f32 / self.count as f32);
            let part = |light: f32| (light * alpha / 255.0).sqrt();
            [part(red), part(green), part(blue), alpha].map(|part| part.round() as u8)
        };
        Picture { size: self.size, rgba: self.sums.as_chunks().0.iter().flat_map(pixel).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_adds_up_and_what_stays_is_unchanged() {
        let mut exposure = Exposure::default();
        for moving in [[255, 255, 255, 255, 200, 0, 0, 255], [0, 0, 0, 255, 0, 0, 0, 0]] {
            exposure.add(&Picture { size: [3, 1], rgba: [&[9, 99, 199, 255], &moving[..]].concat() });
        }
        assert_eq!(exposure.develop().rgba, [9, 99, 199, 255, 180, 180, 180, 255, 100, 0, 0, 128]);
    }
}
