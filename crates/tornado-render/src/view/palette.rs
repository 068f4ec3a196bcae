//! What the colours of bars mean.

use glam::{DVec3, Vec3};
use tornado_sim::scene::MaterialId;
use tornado_sim::{Bar, Body, Scene, TICK_SECONDS, Uplift};

pub type Rgb = [u8; 3];

/// Samples of viridis, which rises evenly in lightness and so reads the same with any colour vision.
const SCALE: [Rgb; 5] = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
/// Okabe and Ito's colours, which stay apart with any colour vision.
pub(crate) const DISTINCT: [Rgb; 7] =
    [[230, 159, 0], [0, 114, 178], [86, 180, 233], [0, 158, 115], [240, 228, 66], [213, 94, 0], [204, 121, 167]];
pub(crate) const SLEEP: [(Rgb, &str); 2] = [(DISTINCT[0], "awake"), (DISTINCT[1], "asleep")];
pub(crate) const ZONES: [(Rgb, &str); 2] = [(DISTINCT[2], "pull begins"), (DISTINCT[5], "throws out")];
pub(crate) const TRAILS: [(Rgb, &str); 2] = [(ZONES[0].0, "pulled in"), (ZONES[1].0, "pushed out")];
/// From a push, through none, to suction.
const PRESSURES: [Rgb; 5] = [[20, 70, 160], [110, 165, 220], [240; 3], [240, 140, 90], [175, 20, 30]];
/// From untouched to the highest degree. It darkens steadily.
const DEGREES: [Rgb; 6] =
    [[201, 226, 195], [247, 207, 77], [251, 154, 69], [232, 86, 47], [170, 30, 80], [75, 20, 110]];
pub(crate) const TOP_DEGREE: u8 = 10;
/// In pascals.
pub(crate) const TOP_PRESSURE: f32 = 2500.0;
/// For what a colouring says nothing of.
pub(crate) const UNREAD: Rgb = [125; 3];
const OTHER: Rgb = [190; 3];
/// The speed at the top of the scale, in m/s.
pub(crate) const TOP_SPEED: f64 = 40.0;
/// Likewise for the wind's arrows.
pub(crate) const TOP_WIND_SPEED: f32 = 100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Colouring {
    /// Each thing's own colour
    #[default]
    Natural,
    /// What each bar is made of
    Material,
    /// How near each part is to going, by its own fastening or by what holds it
    Load,
    /// The wind's push or suction on each panel
    Pressure,
    /// The lift on each roof, against its weight and then its fastening
    Uplift,
    /// Each building's degree of damage
    Damage,
    /// How fast each bar moves
    Speed,
    /// The connected structure that each bar started in
    Island,
    /// Whether each bar is being simulated
    Sleep,
}

/// The materials that get a colour of their own, with their names.
#[derive(Clone)]
pub struct Materials(Vec<(MaterialId, String)>);

impl Materials {
    pub fn of(scene: &Scene) -> Self {
        Self(scene.all_materials().take(DISTINCT.len()).map(|(id, material)| (id, material.name.clone())).collect())
    }

    fn colour(&self, material: Option<MaterialId>) -> Rgb {
        self.0.iter().position(|&(id, _)| Some(id) == material).map_or(OTHER, |index| DISTINCT[index])
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = (Rgb, &str)> {
        DISTINCT.into_iter().zip(self.0.iter().map(|(_, name)| name.as_str())).chain([(OTHER, "other, or none")])
    }
}

impl Colouring {
    /// Whether it changes with the wind, even where nothing moves.
    pub(crate) fn shows_loads(self) -> bool {
        matches!(self, Self::Load | Self::Pressure | Self::Uplift)
    }

    /// As far as the bar itself tells.
    pub(crate) fn of(self, bar: &Bar, materials: &Materials) -> Rgb {
        match self {
            Self::Natural => bytes(bar.colour),
            Self::Material => materials.colour(bar.material),
            Self::Load => on_scale(bar.load),
            Self::Pressure | Self::Uplift | Self::Damage => UNREAD,
            Self::Speed => on_scale((speed(bar) / TOP_SPEED) as f32),
            // Like islands have evenly spaced ids, which must not fall on the same few colours.
            Self::Island => DISTINCT[(bar.island.wrapping_mul(0x9e37_79b9) >> 16) as usize % DISTINCT.len()],
            Self::Sleep => SLEEP[usize::from(!bar.awake)].0,
        }
    }

    /// Nothing where the colouring does not apply to bodies.
    pub(crate) fn of_body(self, body: &Body) -> Option<Rgb> {
        match self {
            Self::Speed => Some(on_scale(Vec3::from(body.velocity).length() / TOP_SPEED as f32)),
            Self::Sleep => Some(SLEEP[usize::from(!body.awake)].0),
            _ => None,
        }
    }
}

fn speed(bar: &Bar) -> f64 {
    let middle = |ends: [[f64; 3]; 2]| DVec3::from(ends[0]).midpoint(ends[1].into());
    middle(bar.ends).distance(middle(bar.previous)) / TICK_SECONDS
}

/// The colour at a share of the scale, which is clamped to 0..=1.
pub(crate) fn on_scale(share: f32) -> Rgb {
    between(&SCALE, share)
}

pub(crate) fn of_pressure(pascals: f32) -> Rgb {
    between(&PRESSURES, 0.5 + 0.5 * pascals / TOP_PRESSURE)
}

pub(crate) fn of_degree(degree: f32) -> Rgb {
    between(&DEGREES, degree / f32::from(TOP_DEGREE))
}

/// The first half of the scale takes the roof's weight, and the second its fastening.
pub(crate) fn of_uplift(Uplift { force, weight, fastening, .. }: Uplift) -> Rgb {
    on_scale(0.5 * (force.min(weight) / weight.max(1e-3) + (force - weight).max(0.0) / fastening.max(1e-3)))
}

fn between(stops: &[Rgb], share: f32) -> Rgb {
    let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let index = (place as usize).min(stops.len() - 2);
    let [below, above] = [stops[index], stops[index + 1]].map(|colour| Vec3::from(colour.map(f32::from)));
    bytes((below.lerp(above, place - index as f32) / 255.0).into())
}

pub(crate) fn bytes(colour: [f32; 3]) -> Rgb {
    colour.map(|channel| (channel * 255.0 + 0.5) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_grows_lighter_and_stops_at_its_ends() {
        let lightness = |share: f32| Vec3::from(on_scale(share).map(f32::from)).dot(Vec3::new(0.21, 0.72, 0.07));
        assert!((0..20).all(|step| lightness(step as f32 / 20.0) < lightness((step + 1) as f32 / 20.0)));
        assert_eq!([on_scale(-1.0), on_scale(7.0)], [SCALE[0], SCALE[4]]);
    }
}
