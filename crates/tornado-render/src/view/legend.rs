//! The key to the colours that have a meaning. It is laid out once, for the window and for pictures alike.

use glam::{Vec2, vec2};

use crate::view::look::Look;
use crate::view::palette::{self, Colouring, DISTINCT, Materials, Rgb, TOP_DEGREE, TOP_PRESSURE};

const WIDTH: f32 = 190.0;
const LINE: f32 = 17.0;
const TITLE: Rgb = [150, 161, 176];
const TEXT: Rgb = [228, 232, 238];

/// Places are in points from the top left.
#[derive(Clone)]
pub enum Mark {
    Patch {
        corner: Vec2,
        size: Vec2,
        colour: Rgb,
    },
    /// `align` is the share of the text that lies left of `at`, which is at half its height.
    Text {
        at: Vec2,
        align: f32,
        text: String,
        colour: Rgb,
    },
}

#[derive(Clone, Default)]
pub struct Legend {
    pub marks: Vec<Mark>,
    height: f32,
}

impl Legend {
    pub const TEXT_SIZE: f32 = 12.0;

    /// Nothing if no colour has a meaning.
    pub fn of(look: &Look, materials: &Materials) -> Option<Self> {
        let mut legend = Self::default();
        match look.colouring {
            Colouring::Natural => {}
            Colouring::Material => legend.classes("Material", materials.classes()),
            Colouring::Load => legend.scale("Load", &["none", "breaking"], palette::on_scale),
            Colouring::Pressure => {
                let [push, suction] = ["push", "suction"].map(|way| format!("{} kPa {way}", TOP_PRESSURE / 1e3));
                legend.scale("Pressure", &[&push, &suction], |share| {
                    palette::of_pressure((2.0 * share - 1.0) * TOP_PRESSURE)
                })
            }
            Colouring::Uplift => {
                legend.scale("Uplift on the roof", &["none", "its weight", "comes off"], palette::on_scale)
            }
            Colouring::Damage => {
                let colours = Vec::from_iter((0..=TOP_DEGREE).map(|degree| palette::of_degree(degree.into())));
                legend.band("Degree of damage", &colours, &["0", "5", "10"])
            }
            Colouring::Speed => {
                legend.scale("Speed", &["still", &format!("{} m/s", palette::TOP_SPEED)], palette::on_scale)
            }
            Colouring::Island => legend.band("Islands", &DISTINCT, &["joined at the start", ""]),
            Colouring::Sleep => legend.classes("Sleep", palette::SLEEP),
        }
        if look.wind {
            legend.scale("Wind", &["calm", &format!("{} m/s", palette::TOP_WIND_SPEED)], palette::on_scale);
        }
        if look.zones {
            legend.classes("Vortex", palette::ZONES);
        }
        if look.trails {
            legend.classes("Trails", palette::TRAILS);
        }
        (!legend.marks.is_empty()).then_some(legend)
    }

    pub fn size(&self) -> Vec2 {
        vec2(WIDTH, self.height)
    }

    fn scale(&mut self, title: &str, labels: &[&str], colour: impl Fn(f32) -> Rgb) {
        let colours: Vec<_> = (0..=37u8).map(|step| colour(f32::from(step) / 37.0)).collect();
        self.band(title, &colours, labels);
    }

    /// Its two or more labels are spread evenly.
    fn band(&mut self, title: &str, colours: &[Rgb], labels: &[&str]) {
        self.title(title);
        for (index, &colour) in colours.iter().enumerate() {
            // Each runs on under the next, which leaves no seam.
            let left = WIDTH * index as f32 / colours.len() as f32;
            self.marks.push(Mark::Patch {
                corner: vec2(left, self.height + 1.0),
                size: vec2(WIDTH - left, 8.0),
                colour,
            });
        }
        self.height += 10.0;
        for (index, label) in labels.iter().enumerate() {
            let share = index as f32 / (labels.len() - 1) as f32;
            self.text(WIDTH * share, share, label, TEXT);
        }
        self.height += LINE;
    }

    fn classes<'a>(&mut self, title: &str, classes: impl IntoIterator<Item = (Rgb, &'a str)>) {
        self.title(title);
        for (colour, name) in classes {
            self.marks.push(Mark::Patch { corner: vec2(0.0, self.height + 4.0), size: vec2(18.0, 9.0), colour });
            self.text(26.0, 0.0, name, TEXT);
            self.height += LINE;
        }
    }

    fn title(&mut self, title: &str) {
        self.height += if self.marks.is_empty() { 0.0 } else { 6.0 };
        self.text(0.0, 0.0, title, TITLE);
        self.height += LINE;
    }

    fn text(&mut self, x: f32, align: f32, text: &str, colour: Rgb) {
        self.marks.push(Mark::Text { at: vec2(x, self.height + LINE / 2.0), align, text: text.into(), colour });
    }
}
