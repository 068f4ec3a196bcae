//! Which part of the ground a map shows, and where on the page. Seen from above, x runs right and z down.

use vello_cpu::kurbo::{Point, Rect};

use crate::paper::scale::round_up;

/// The least width of ground that is shown, in metres.
const MIN_SPAN: f64 = 10.0;
/// A scene up to this many times as wide as the storm's part of it is shown whole.
const WHOLE_SCENE: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct View {
    pub ground: Rect,
    pub page: Rect,
    /// Pixels to a metre.
    pub scale: f64,
}

impl View {
    /// Shows all of `ground` on `page`, with a margin.
    pub fn fitting(ground: Rect, page: Rect) -> Self {
        let fit = |pixels: f64, metres: f64| pixels / (1.08 * metres).max(MIN_SPAN);
        let scale = fit(page.width(), ground.width()).min(fit(page.height(), ground.height()));
        Self { ground: Rect::from_center_size(ground.center(), page.size() / scale), page, scale }
    }

    pub fn point(&self, ground: Point) -> Point {
        self.page.origin() + (ground - self.ground.origin()) * self.scale
    }

    pub fn rect(&self, ground: Rect) -> Rect {
        Rect::from_origin_size(self.point(ground.origin()), ground.size() * self.scale)
    }

    /// A round number of metres that is at least this many pixels long.
    pub fn round_length(&self, pixels: f64) -> f64 {
        round_up(pixels / self.scale)
    }
}

/// The ground worth showing, given what was built and each tornado's track and reach.
pub fn focus(built: Option<Rect>, tracks: impl Iterator<Item = (Rect, f64)>) -> Rect {
    let stormy = |(track, reach): (Rect, f64)| {
        let swath = track.inflate(reach, reach);
        match built {
            None => swath,
            Some(built) if !swath.overlaps(built) => swath.union(built),
            // A reach far past the last building is not worth the room.
            Some(built) => {
                let room = built.union(track).size().max_side() / 2.0;
                swath.intersect(built.union(track).inflate(room, room))
            }
        }
    };
    match (tracks.map(stormy).reduce(|a, b| a.union(b)), built) {
        (Some(storm), Some(built)) if built.size().max_side() < WHOLE_SCENE * storm.size().max_side() => {
            storm.union(built)
        }
        (Some(storm), Some(_)) => storm.inset(storm.size().max_side() * 0.1),
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => Rect::from_center_size(Point::ZERO, (100.0, 100.0)),
    }
}

/// A place as seen from above.
pub fn plan([x, _, z]: [f64; 3]) -> Point {
    Point::new(x, z)
}

pub fn plan_of_box([low, high]: [[f64; 3]; 2]) -> Rect {
    Rect::from_points(plan(low), plan(high))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(half: f64) -> Rect {
        Rect::new(-half, -half, half, half)
    }

    #[test]
    fn the_focus_is_on_the_storm_and_what_it_could_reach() {
        let width = |built: f64, reach| focus(Some(square(built)), [(square(30.0), reach)].into_iter()).width();
        assert_eq!(width(80.0, 30.0), 160.0, "a town is shown whole");
        assert!(width(5000.0, 30.0) < 200.0, "a city is not");
        assert_eq!(width(50.0, 1e5), 200.0, "nor is a reach far past everything");

        let missed = Rect::new(900.0, 0.0, 910.0, 10.0);
        assert!(focus(Some(missed), [(square(30.0), 30.0)].into_iter()).contains_rect(missed.union(square(60.0))));
    }
}
