//! Places on the Earth, and the flat ground around one.

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Of the WGS 84 ellipsoid: its radius at the equator in metres, and the square of its eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// A place on the Earth, by WGS 84.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LatLon {
    /// North of the equator.
    #[schemars(range(min = -85, max = 85), extend("x-unit" = "°"))]
    pub lat: f64,
    /// East of Greenwich.
    #[schemars(range(min = -180, max = 180), extend("x-unit" = "°"))]
    pub lon: f64,
}

impl LatLon {
    /// Where a place is on the ground around this origin, as `[x, z]` in metres with x east and z south.
    ///
    /// The projection is stereographic, so shapes are true. Lengths are true to 1 part in 10,000 within 100 km.
    pub fn project(self, place: Self) -> [f64; 2] {
        let (sin, cos) = libm::sincos(self.lat.to_radians());
        let chord = from_centre(place.lat, place.lon - self.lon) - from_centre(self.lat, 0.0);
        let (south, up) = (chord.x * sin - chord.z * cos, chord.x * cos + chord.z * sin);
        (DVec2::new(chord.y, south) / (1.0 + up / (2.0 * RADIUS)).max(1e-6)).into()
    }

    /// The reverse of [`LatLon::project`].
    pub fn unproject(self, at: [f64; 2]) -> Self {
        let mut place = self.on_sphere(at.into());
        // The ellipsoid is so near to a sphere that each round gains two digits.
        let mut aim = DVec2::from(at);
        for _ in 0..5 {
            aim += DVec2::from(at) - DVec2::from(self.project(place));
            place = self.on_sphere(aim);
        }
        place
    }

    fn on_sphere(self, at: DVec2) -> Self {
        let (at, (sin, cos)) = (at / RADIUS, libm::sincos(self.lat.to_radians()));
        let up = 1.0 - at.length_squared() / 4.0;
        let ray = DVec3::new(up * cos + at.y * sin, at.x, up * sin - at.y * cos);
        let lat = libm::atan2(ray.z, ray.truncate().length()).to_degrees();
        Self { lat, lon: wrapped(self.lon + libm::atan2(ray.y, ray.x).to_degrees()) }
    }

    /// From x and y as geographic files have them.
    pub(crate) fn of(at: DVec2) -> Self {
        Self { lat: at.y, lon: wrapped(at.x) }
    }

    pub(crate) fn to_xy(self) -> DVec2 {
        DVec2::new(self.lon, self.lat)
    }
}

fn wrapped(lon: f64) -> f64 {
    if lon.abs() <= 180.0 { lon } else { (lon + 180.0).rem_euclid(360.0) - 180.0 }
}

/// From the Earth's centre, with z toward the north pole.
fn from_centre(lat: f64, lon: f64) -> DVec3 {
    let [(sin, cos), (sin_lon, cos_lon)] = [lat, lon].map(|angle| libm::sincos(angle.to_radians()));
    let normal = RADIUS / (1.0 - ECCENTRICITY_SQUARED * sin * sin).sqrt();
    DVec3::new(cos * cos_lon, cos * sin_lon, (1.0 - ECCENTRICITY_SQUARED) * sin) * normal
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    #[test]
    fn a_hundredth_of_a_degree_has_its_published_length() {
        let origin = LatLon { lat: 45.0, lon: 10.0 };
        let [north, east] = [(45.01, 10.0), (45.0, 10.01)].map(|(lat, lon)| origin.project(LatLon { lat, lon }));
        assert!((north[1] + 1111.32).abs() < 0.01 && north[0] == 0.0, "{north:?}");
        assert!((east[0] - 788.47).abs() < 0.01 && east[1].abs() < 0.1, "{east:?}");
    }

    #[test]
    fn a_place_comes_back_from_the_ground_even_across_the_date_line() {
        let mut random = Random::new(3);
        for _ in 0..500 {
            let origin = LatLon { lat: random.between(-85.0, 85.0), lon: [180.0, -94.5][random.below(2)] };
            let at = [(); 2].map(|()| random.between(-3e5, 3e5));
            let place = origin.unproject(at);
            assert!(DVec2::from(origin.project(place)).distance(at.into()) < 1e-4 && place.lon.abs() <= 180.0);
        }
    }
}
