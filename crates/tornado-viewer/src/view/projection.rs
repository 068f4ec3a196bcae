//! Converts between the world and the part of the window that shows it.

use egui::{Pos2, Rect, Stroke, Ui, vec2};
use glam::{DVec2, DVec3};
use tornado_render::{Ground, Ray, Shot};

pub struct Projection {
    pub shot: Shot,
    pub rect: Rect,
    pub ground: Ground,
}

impl Projection {
    pub fn point(&self, place: DVec3) -> Option<Pos2> {
        let seen = self.shot.project(place)?;
        Some(self.rect.center() + vec2(seen.x as f32, -seen.y as f32) * self.rect.size() / 2.0)
    }

    pub fn ray(&self, point: Pos2) -> Ray {
        let seen = (point - self.rect.center()) / (self.rect.size() / 2.0);
        self.shot.ray(DVec2::new(seen.x.into(), (-seen.y).into()))
    }

    /// The ground that shows at a point, unless that is sky or lost in the haze.
    pub fn ground(&self, point: Pos2) -> Option<DVec3> {
        let ray = self.ray(point);
        self.ground.cast_ray(&ray).map(|range| ray.at(range))
    }

    pub fn line_on_ground(&self, ui: &Ui, corners: &[DVec2], stroke: Stroke) {
        self.line(ui, &self.ground.drape(corners), stroke);
    }

    /// A segment that ends behind the camera is left out.
    pub fn line(&self, ui: &Ui, corners: &[DVec3], stroke: Stroke) {
        let points: Vec<_> = corners.iter().map(|&place| self.point(place)).collect();
        for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
            ui.painter().line(run.iter().flatten().copied().collect(), stroke);
        }
    }
}
